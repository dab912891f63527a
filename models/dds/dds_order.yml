models:
  - name: dds_order
    description: >
      Each order in its latest version, with the shop's status word translated. Amounts are in the reporting
      currency, but for `original_*` and the prices in `items`. Grain: one row for each `order_id`.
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
      - {name: items_total, description: "The value of the goods. If the backend sends none, the total plus the discount less delivery and tax."}
      - {name: discount, description: "{{ doc('discount') }}"}
      - {name: delivery, description: "{{ doc('delivery') }}"}
      - {name: total, description: "{{ doc('total') }}"}
      - {name: currency, description: "{{ doc('currency') }}"}
      - {name: items, description: "{{ doc('items') }}"}
      - {name: refunded, description: "{{ doc('refunded') }}"}
      - {name: tax, description: "{{ doc('tax') }}"}
      - {name: is_test, description: "{{ doc('is_test') }}"}
      - {name: cancelled_at, description: "{{ doc('cancelled_at') }}"}
      - {name: paid_revenue, description: "`total` less `refunded` if the order is `paid` and no test, else 0."}
      - {name: exchange_rate, description: "Units of the reporting currency for one of `currency`. NULL, like the converted amounts, while the rate is missing."}
      - {name: original_items_total, description: "`items_total` in the order's own currency."}
      - {name: original_discount, description: "`discount` in the order's own currency."}
      - {name: original_total, description: "`total` in the order's own currency."}
