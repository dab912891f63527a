"""The third step: makes a recognised file's rows into its source's messages."""
