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
      - {name: properties, description: "The event's own properties, as the JSON that was sent."}
