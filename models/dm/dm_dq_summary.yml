models:
  - name: dm_dq_summary
    description: >
      Every count that says whether the data can be trusted, by day. Sum over `check_date` for a total. It is built
      under a closed gate too. Grain: one row for each `check_date` × `layer` × `table_name` × `check_name`.
    config:
      meta: {owner: data_engineering}
    data_tests:
      - unique_key:
          name: dm_dq_summary_grain
          arguments: {columns: [check_date, layer, table_name, check_name]}
    columns:
      - {name: check_date, description: "The day of the data that was counted."}
      - {name: layer, description: "`stg`, `ods` or `dds`."}
      - {name: table_name, description: "{{ doc('table_name') }}"}
      - {name: check_name, description: "What is counted: `total_rows`, `rejected_rows`, `superseded_rows`, `cancelled_rows`, `erased_rows`, `unloaded_rows`, `identity_conflicts`, `version_conflicts`, `orphan_events`, `excluded_events`, `events_without_client`, `unknown_statuses`, or a `*_not_found` gap."}
      - {name: check_value, description: "The count."}
