models:
  - name: ods_device_by_click
    description: >
      The device and the cookie of each click, typed. A ReplacingMergeTree that holds repeats until it merges, so
      read `ods.device_by_click_v`. The same pass logs every delivery in `ods.device_by_click_deliveries`.
    columns:
      - {name: click_id, description: "{{ doc('click_id') }}"}
      - {name: user_domain_id, description: "{{ doc('client_id') }}"}
      - {name: user_custom_id, description: "{{ doc('user_custom_id') }}"}
      - {name: device_type, description: "{{ doc('device_type') }}"}
      - {name: device_is_mobile, description: "{{ doc('device_is_mobile') }}"}
      - {name: os, description: "{{ doc('operating_system') }}"}
      - {name: os_name, description: "{{ doc('operating_system_root') }}"}
      - {name: os_timezone, description: "{{ doc('os_timezone') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: received_date, description: "{{ doc('received_date') }}"}
      - {name: precedence, description: "{{ doc('precedence') }}"}
