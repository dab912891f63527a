"""The embedded engine: chDB behind ClickHouse's HTTP protocol, and a built-in Kafka broker."""
