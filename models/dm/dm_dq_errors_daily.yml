models:
  - name: dm_dq_errors_daily
    description: >
      Rejected messages by day and reason. The messages themselves are in the `ods.*_errors` tables. Grain: one row
      for each `error_date` × `table_name` × `error_code`.
    config:
      meta: {owner: data_engineering}
    data_tests:
      - unique_key:
          name: dm_dq_errors_daily_grain
          arguments: {columns: [error_date, table_name, error_code]}
    columns:
      - {name: error_date, description: "{{ doc('error_date') }}"}
      - {name: table_name, description: "{{ doc('table_name') }}"}
      - {name: error_code, description: "Why the messages were rejected, such as `bad_time`."}
      - {name: rejected_rows, description: "How many were."}
