"""One module a command. Each imports its heavy dependencies when it runs, to keep `--help` quick."""
