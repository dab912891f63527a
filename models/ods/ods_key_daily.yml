models:
  - name: ods_key_daily
    description: >
      The fate of every accepted delivery, counted on the day of its key's winning delivery. Grain: one row for each
      `day` × `table_name`.
    data_tests:
      - unique_key:
          name: ods_key_daily_grain
          arguments: {columns: [day, table_name]}
    columns:
      - {name: table_name, description: "{{ doc('table_name') }}"}
      - &day {name: day, description: "{{ doc('day') }}"}
      - &current_rows {name: current_rows, description: "Keys whose winning delivery stands."}
      - &cancelled_rows {name: cancelled_rows, description: "Keys whose winning delivery is a cancellation."}
      - &superseded_rows {name: superseded_rows, description: "Deliveries that lost to another of their key."}
      - &identity_conflicts {name: identity_conflicts, description: "Keys whose deliveries name different times."}
      - &version_conflicts {name: version_conflicts, description: "Keys with two deliveries of one version and different content."}
      - &late_rows {name: late_rows, description: "Current keys first received after their day had ended."}
      - &total_lag_seconds {name: total_lag_seconds, description: "The sum, over current keys, of the time from the event to its first delivery."}
      - &max_lag_seconds {name: max_lag_seconds, description: "The longest such time."}
      - &checksum {name: checksum, description: "A checksum of the winning deliveries, which a test holds the ODS table against."}

  - name: ods_browser_event_fates
    description: "The rows of `ods.key_daily` for `ods.browser_event`. Grain: one row for each `day`."
    columns: &fates
      - *day
      - *current_rows
      - *cancelled_rows
      - *superseded_rows
      - *identity_conflicts
      - *version_conflicts
      - *late_rows
      - *total_lag_seconds
      - *max_lag_seconds
      - *checksum

  - name: ods_location_event_fates
    description: "The rows of `ods.key_daily` for `ods.location_event`. Grain: one row for each `day`."
    columns: *fates

  - name: ods_device_by_click_fates
    description: "The rows of `ods.key_daily` for `ods.device_by_click`. Grain: one row for each `day`."
    columns: *fates

  - name: ods_geo_by_click_fates
    description: "The rows of `ods.key_daily` for `ods.geo_by_click`. Grain: one row for each `day`."
    columns: *fates

  - name: ods_hit_fates
    description: "The rows of `ods.key_daily` for `ods.hit`. Grain: one row for each `day`."
    columns: *fates

  - name: ods_order_fates
    description: "The rows of `ods.key_daily` for `ods.order`. Grain: one row for each `day`."
    columns: *fates
