"""What every other package stands on: settings, errors, the dbt project and its declared sources."""
