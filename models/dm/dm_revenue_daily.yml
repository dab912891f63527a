models:
  - name: dm_revenue_daily
    description: >
      Paid revenue by product category. It sums to paid revenue, with discounts, delivery, tax and refunds under
      `adjustments`. Grain: one row for each `order_date` × `category`.
    config:
      meta: {owner: finance}
    data_tests:
      - unique_key:
          name: dm_revenue_daily_grain
          arguments: {columns: [order_date, category]}
      - same_total:
          name: revenue_daily_sums_to_paid_revenue
          arguments:
            total: sum(revenue)
            to: ref('dds_order')
            to_total: sum(paid_revenue)
            by: order_date
    columns:
      - {name: order_date, description: "{{ doc('order_date') }}"}
      - {name: category, description: "The catalogue's category, `unknown`, or `adjustments`."}
      - {name: orders, description: "Paid orders with something in the category. It does not add up across categories."}
      - {name: units, description: "Items sold."}
      - {name: revenue, description: "The category's part of paid revenue."}
      - {name: aov, description: "`revenue` for each order."}
