name: clickstream
version: "0.2.0"
profile: clickstream
require-dbt-version: [">=1.11.0", "<2.0.0"]

model-paths: [models]
macro-paths: [macros, starter/macros/naming]
seed-paths: [seeds]
snapshot-paths: [snapshots]
test-paths: [tests/dbt]
docs-paths: [models, lessons]

clean-targets: [target]
query-comment: null

# No result depends on these.
flags:
  send_anonymous_usage_stats: false
  log_level_file: info
  # With --select, run a test of several models only if all of them are being built or lie upstream.
  indirect_selection: buildable

# The other vars and their defaults are in macros/settings.sql, because each can come from the environment too.
vars:
  built_in_source_models:
    - ods_browser_event
    - ods_location_event
    - ods_device_by_click
    - ods_geo_by_click
    - dds_tracker_event_v
    - ods_hit
    - dds_metrica_event_v
    - ods_snowplow_event
    - dds_snowplow_event_v
    - ods_segment_event
    - dds_segment_event_v
    - ods_ga4_event
    - dds_ga4_event_v
    - ods_order
    - ods_ad_cost

on-run-start: "{{ clickstream.start_run() }}"
on-run-end: "{{ clickstream.end_run(results) }}"

models:
  clickstream:
    meta:
      +schema: meta
      +tags: [landing]
      +docs: {node_color: "#7a7f87"}
    staging:
      +schema: stg
      +docs: {node_color: "#a8642a"}
    ods:
      +schema: ods
      +docs: {node_color: "#5b7c99"}
    dds:
      +schema: dds
      # Without it the missing side of an outer join reads 0 and '', not NULL.
      +query_settings: {join_use_nulls: 1}
      +docs: {node_color: "#2f7d6d"}
    dm:
      +schema: dm
      +query_settings: {join_use_nulls: 1}
      +docs: {node_color: "#b8860b"}
    gates:
      +docs: {node_color: "#b03a2e"}

sources:
  clickstream:
    sources:
      +freshness:
        warn_after: {count: 2, period: hour}
        error_after: {count: 26, period: hour}

seeds:
  clickstream:
    +schema: ref
    # A seed may gain a column.
    +full_refresh: true
    +pre-hook: "{{ clickstream.check_still_the_writer() }}"
    +engine: "{{ \"ReplicatedMergeTree('/clickhouse/tables/{uuid}/{shard}', '{replica}')\" if target.cluster else 'MergeTree' }}"

snapshots:
  clickstream:
    +schema: history

# A unit test runs a model's SQL without its query_settings.
unit_tests:
  clickstream:
    +enabled: "{{ ((target.custom_settings or {}).get('join_use_nulls') == 1) | as_bool }}"
