"""A clickstream warehouse on ClickHouse: the command line and what it stands on."""
