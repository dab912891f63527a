# The Dagster instance. `clickstream ui` copies this file into its home; `dagster dev` finds it at the root.
concurrency:
  runs:
    # Runs queue, so that one writes at a time.
    max_concurrent_runs: 1

run_monitoring:
  enabled: true
  # A run whose process was killed would otherwise hold up the queue for ever.
  max_runtime_seconds: 43200

retention:
  schedule:
    purge_after_days: 90

telemetry:
  enabled: false

nux:
  enabled: false
