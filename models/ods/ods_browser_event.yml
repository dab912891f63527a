models:
  - name: ods_browser_event
    description: >
      The tracker's events, typed. A ReplacingMergeTree that holds repeats until it merges, so read
      `ods.browser_event_v`. The same pass logs every delivery in `ods.browser_event_deliveries`.
    columns:
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: event_timestamp, description: "{{ doc('event_timestamp') }}"}
      - {name: version, description: "{{ doc('version') }}"}
      - {name: event_type, description: "{{ doc('event_type') }}"}
      - {name: click_id, description: "{{ doc('click_id') }}"}
      - {name: browser_name, description: "{{ doc('browser') }}"}
      - {name: browser_user_agent, description: "{{ doc('browser_user_agent') }}"}
      - {name: browser_language, description: "{{ doc('browser_language') }}"}
      - {name: purchase_id, description: "{{ doc('purchase_id') }}"}
      - {name: purchase_revenue, description: "{{ doc('purchase_revenue') }}"}
      - {name: product_ids, description: "{{ doc('product_id') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: via_kafka, description: "{{ doc('via_kafka') }}"}
      - {name: precedence, description: "{{ doc('precedence') }}"}

  - name: ods_browser_event_v
    description: >
      The tracker's events: each key's winning delivery, whole. The highest version wins, then the later delivery.
      Grain: one row for each `event_id`.
    data_tests:
      - unique_key:
          name: ods_browser_event_v_grain
          arguments: {columns: [event_id], day: event_date}
    columns:
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: event_timestamp, description: "{{ doc('event_timestamp') }}"}
      - {name: version, description: "{{ doc('version') }}"}
      - {name: event_type, description: "{{ doc('event_type') }}"}
      - {name: click_id, description: "{{ doc('click_id') }}"}
      - {name: browser_name, description: "{{ doc('browser') }}"}
      - {name: browser_user_agent, description: "{{ doc('browser_user_agent') }}"}
      - {name: browser_language, description: "{{ doc('browser_language') }}"}
      - {name: purchase_id, description: "{{ doc('purchase_id') }}"}
      - {name: purchase_revenue, description: "{{ doc('purchase_revenue') }}"}
      - {name: product_ids, description: "{{ doc('product_id') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: via_kafka, description: "{{ doc('via_kafka') }}"}

  - name: ods_browser_event_errors
    description: >
      Messages that could not enter `ods.browser_event`, with the reason, the text and the origin. Grain: one row
      for each `batch_id` × `delivery_id`.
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
