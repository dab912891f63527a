"""File import: rows of any supported format become JSON messages in STG. Their values are judged in ODS."""
