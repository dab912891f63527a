"""The first step: tells a file's format by its content, and opens it as a table or a stream of messages."""
