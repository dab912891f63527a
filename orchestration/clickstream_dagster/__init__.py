"""The pipeline in Dagster. It calls the same functions as the command line."""
