models:
  - name: ods_key_daily
    description: >
      What became of every accepted delivery, counted on the day of its key's winning delivery. Grain: one row for each
      `day` × `table_name`.
    data_tests:
      - unique_key:
          name: ods_key_daily_grain
          arguments: {columns: [day, table_name]}
    columns:
      - {name: table_name, description: "{{ doc('table_name') }}"}
      - {name: day, description: "{{ doc('day') }}"}
      - {name: current_rows, description: "Keys whose winning delivery stands."}
      - {name: cancelled_rows, description: "Keys whose winning delivery is a cancellation."}
      - {name: superseded_rows, description: "Deliveries that lost to another of their key."}
      - {name: identity_conflicts, description: "Keys whose deliveries name different times."}
      - {name: version_conflicts, description: "Keys with two deliveries of one version and different content."}
      - {name: late_rows, description: "Current keys first received after their day had ended."}
      - {name: total_lag_seconds, description: "The sum, over current keys, of the time from the event to its first delivery."}
      - {name: max_lag_seconds, description: "The longest such time."}
      - {name: checksum, description: "A checksum of the winning deliveries, which a test holds the ODS table against."}
