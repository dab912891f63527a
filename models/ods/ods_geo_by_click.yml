models:
  - name: ods_geo_by_click
    description: >
      The place of each click, typed. A ReplacingMergeTree that holds repeats until it merges, so read
      `ods.geo_by_click_v`. The same pass logs every delivery in `ods.geo_by_click_deliveries`.
    columns:
      - {name: click_id, description: "{{ doc('click_id') }}"}
      - {name: geo_latitude, description: "{{ doc('geo_latitude') }}"}
      - {name: geo_longitude, description: "{{ doc('geo_longitude') }}"}
      - {name: geo_country, description: "{{ doc('region_country') }}"}
      - {name: geo_timezone, description: "{{ doc('geo_timezone') }}"}
      - {name: geo_region_name, description: "{{ doc('region_city') }}"}
      - {name: ip_address, description: "{{ doc('ip_address') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: received_date, description: "{{ doc('received_date') }}"}
      - {name: precedence, description: "{{ doc('precedence') }}"}
