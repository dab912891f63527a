models:
  - name: dds_order_line_v
    description: >
      The goods of each paid order, and one more line for all that separates them from its paid revenue.
    columns:
      - {name: order_id, description: "{{ doc('order_id') }}"}
      - {name: order_date, description: "{{ doc('order_date') }}"}
      - {name: sku, description: "The product. NULL for an adjustment, and for an order without lines."}
      - {name: units, description: "Items sold."}
      - {name: revenue, description: "Quantity × price in the reporting currency, or the adjustment."}
      - {name: is_adjustment, description: "Whether the line is the order's discount, delivery, tax and refunds."}

unit_tests:
  - name: revenue_keeps_unknown_goods_and_adjustments
    description: An order without lines is one line of unknown goods. Discount and delivery are adjustments.
    model: dds_order_line_v
    given:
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
        order_id,sku,units,revenue,is_adjustment
        1,no such sku,2,20.00,false
        1,nor this,1,10.00,false
        1,,0,-3.00,true
        2,,0,5.00,false
        2,,0,1.00,true
