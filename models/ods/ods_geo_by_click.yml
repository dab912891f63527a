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

  - name: ods_geo_by_click_v
    description: >
      The place of each click: each key's winning delivery, whole. The highest version wins, then the later
      delivery. Grain: one row for each `click_id`.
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

  - name: ods_geo_by_click_errors
    description: >
      Messages that could not enter `ods.geo_by_click`, with the reason, the text and the origin. Grain: one row for
      each `batch_id` × `delivery_id`.
    columns:
      - {name: error_date, description: "{{ doc('error_date') }}"}
      - {name: error, description: "{{ doc('error') }}"}
      - {name: raw, description: "{{ doc('raw') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: kafka_topic, description: "{{ doc('kafka_topic') }}"}
      - {name: kafka_partition, description: "{{ doc('kafka_partition') }}"}
      - {name: kafka_offset, description: "{{ doc('kafka_offset') }}"}
      - {name: load_id, description: "{{ doc('load_id') }}"}
      - {name: file, description: "{{ doc('file') }}"}
      - {name: line, description: "{{ doc('line') }}"}
      - {name: batch_id, description: "{{ doc('batch_id') }}"}
      - {name: delivery_id, description: "{{ doc('delivery_id') }}"}
