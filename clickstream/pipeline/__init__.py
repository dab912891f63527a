"""A build, and the reports on what it left."""
