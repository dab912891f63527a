models:
  - name: dds_order
    description: >
      Each order in its latest version, with the shop's status word translated. Grain: one row for each `order_id`.
    data_tests:
      - unique_key:
          name: dds_order_grain
          arguments: {columns: [order_id]}
    columns:
      - {name: order_id, description: "{{ doc('order_id') }}"}
      - {name: user_id, description: "{{ doc('user_id') }}"}
      - {name: status, description: "{{ doc('status') }}"}
      - {name: source_status, description: "The status in the shop's own word, in lower case."}
      - {name: order_date, description: "{{ doc('order_date') }}"}
      - {name: created_at, description: "{{ doc('created_at') }}"}
      - {name: updated_at, description: "{{ doc('updated_at') }}"}
      - {name: items_total, description: "The value of the goods. If the backend sends none, the total plus the discount less delivery."}
      - {name: discount, description: "{{ doc('discount') }}"}
      - {name: delivery, description: "{{ doc('delivery') }}"}
      - {name: total, description: "{{ doc('total') }}"}
      - {name: currency, description: "{{ doc('currency') }}"}
      - {name: items, description: "{{ doc('items') }}"}
      - {name: refunded, description: "{{ doc('refunded') }}"}
      - {name: tax, description: "{{ doc('tax') }}"}
      - {name: is_test, description: "{{ doc('is_test') }}"}
      - {name: cancelled_at, description: "{{ doc('cancelled_at') }}"}
