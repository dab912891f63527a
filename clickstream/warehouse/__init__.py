"""The warehouse as Python reaches it: the connection, dbt, and the registers."""
