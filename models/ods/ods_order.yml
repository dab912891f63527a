models:
  - name: ods_order
    description: >
      The backend's orders, typed. A ReplacingMergeTree that holds repeats until it merges, so read `ods.order_v`.
      The same pass logs every delivery in `ods.order_deliveries`.
    columns:
      - {name: order_id, description: "{{ doc('order_id') }}"}
      - {name: user_id, description: "{{ doc('user_id') }}"}
      - {name: status, description: "The status in the shop's own word, in lower case."}
      - {name: created_at, description: "{{ doc('created_at') }}"}
      - {name: updated_at, description: "{{ doc('updated_at') }}"}
      - {name: items_total, description: "{{ doc('items_total') }}"}
      - {name: discount, description: "{{ doc('discount') }}"}
      - {name: delivery, description: "{{ doc('delivery') }}"}
      - {name: total, description: "{{ doc('total') }}"}
      - {name: currency, description: "{{ doc('currency') }}"}
      - {name: items, description: "{{ doc('items') }}"}
      - {name: snapshot_date, description: "{{ doc('snapshot_date') }}"}
      - {name: refunded, description: "{{ doc('refunded') }}"}
      - {name: tax, description: "{{ doc('tax') }}"}
      - {name: is_test, description: "{{ doc('is_test') }}"}
      - {name: cancelled_at, description: "{{ doc('cancelled_at') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: order_date, description: "{{ doc('order_date') }}"}
      - {name: precedence, description: "{{ doc('precedence') }}"}
