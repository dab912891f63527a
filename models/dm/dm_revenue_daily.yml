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

unit_tests:
  - name: revenue_keeps_unknown_goods_and_adjustments
    description: An unknown SKU and an order without lines go under `unknown`; discount and delivery under `adjustments`.
    model: dm_revenue_daily
    overrides:
      macros: {behind_the_gate: ""}
    given:
      - input: ref('dds_product')
        format: sql
        rows: select '' as sku, '' as category
      - input: ref('dds_order')
        format: sql
        rows: |
          select *, toDate('2026-03-01') as order_date, false as is_test, toDecimal64(1, 10) as exchange_rate
          from values(
              'order_id String, status String, items_total Decimal(38, 2), paid_revenue Decimal(38, 2),
               items Array(Tuple(sku Nullable(String), qty UInt32, price Decimal(18, 2)))',
              ('1', 'paid', 30, 27, [('no such sku', 2, 10), ('nor this', 1, 10)]),
              ('2', 'paid', 5, 6, []),
              ('3', 'cancelled', 99, 99, [])
          )
    expect:
      format: csv
      rows: |
        category,orders,units,revenue,aov
        unknown,2,3,35.00,17.50
        adjustments,2,0,-2.00,-1.00
