name: clickstream
version: "0.1.0"
profile: clickstream
require-dbt-version: [">=1.11.0", "<2.0.0"]

model-paths: [models]
macro-paths: [macros]
seed-paths: [seeds]
snapshot-paths: [snapshots]
test-paths: [tests/dbt]
docs-paths: [models, lessons]

clean-targets: [target]
query-comment: null

flags:
  send_anonymous_usage_stats: false
  # A refused start (someone else's database, a changed zone) must stop every model.
  skip_nodes_if_on_run_start_fails: true
  # The debug log holds every statement, and so the credentials in Kafka and dictionary DDL.
  log_level_file: info
  # The materializations ask the server for what they need, so listing every database first is wasted.
  populate_cache: false
  # With --select, run a test of several models only if all of them are being built or lie upstream.
  indirect_selection: buildable

# Vars and their defaults are in macros/settings.sql, because each can come from the environment too.

on-run-start: "{{ start_run() }}"
on-run-end: "{{ end_run(results) }}"

models:
  clickstream:
    meta:
      +tags: [landing]
      +docs: {node_color: "#7a7f87"}
    staging:
      +schema: stg
      +materialized: kafka_landing
      +tags: [landing]
      +docs: {node_color: "#a8642a"}
    ods:
      +schema: ods
      +materialized: view
      +docs: {node_color: "#5b7c99"}
    dds:
      +schema: dds
      +materialized: view
      +docs: {node_color: "#2f7d6d"}
    dm:
      +schema: dm
      +materialized: view
      +docs: {node_color: "#b8860b"}

seeds:
  clickstream:
    +schema: ref

snapshots:
  clickstream:
    +schema: history

data_tests:
  clickstream:
    +store_failures: true
    +schema: audit
