"""The Superset dashboard: its definition is in dashboard/, and this package installs and serves it."""
