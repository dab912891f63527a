models:
  - name: dm_purchase_vs_orders
    description: >
      The tracker's purchases against the backend's orders, and why they differ. Grain: one row for each `order_id`.
    config:
      meta: {owner: finance}
    data_tests:
      - unique_key:
          name: dm_purchase_vs_orders_grain
          arguments: {columns: [order_id]}
      - same_total:
          name: purchase_vs_orders_has_every_order
          arguments:
            total: sum(total)
            to: ref('dds_order')
            to_total: sum(total)
      - same_total:
          name: purchase_vs_orders_has_every_purchase
          arguments:
            total: sum(purchase_events)
            to: ref('dds_purchase')
            to_total: count()
    columns:
      - {name: order_id, description: "{{ doc('order_id') }}"}
      - {name: order_date, description: "The order's day, or the purchase's while there is no order."}
      - {name: status, description: "{{ doc('status') }}"}
      - {name: purchase_events, description: "How many times the tracker declared the order."}
      - {name: declared_revenue, description: "{{ doc('declared_revenue') }}"}
      - {name: items_total, description: "{{ doc('items_total') }}"}
      - {name: total, description: "{{ doc('total') }}"}
      - {name: mismatch_class, description: "The first that fits of `awaiting_order`, `cancelled` (or refunded), `outside_tracking` (a day with no events), `lost_event`, `duplicate_event`, `amount_delta` and `match`."}

unit_tests:
  - name: the_first_mismatch_class_that_fits
    model: dm_purchase_vs_orders
    overrides:
      macros: {behind_the_gate: ""}
    given:
      - input: ref('dds_event_daily')
        rows:
          - {event_date: 2026-03-01, events: 1}
      - input: ref('dds_purchase')
        format: csv
        rows: |
          order_id,event_date,declared_revenue
          early,2026-03-01,10.00
          twice,2026-03-01,10.00
          twice,2026-03-01,10.00
          off,2026-03-01,10.01
          fine,2026-03-01,10.00
      - input: ref('dds_order')
        format: csv
        rows: |
          order_id,order_date,status,items_total
          back,2026-02-01,refunded,10.00
          before,2026-02-01,paid,10.00
          lost,2026-03-01,paid,10.00
          twice,2026-03-01,paid,10.00
          off,2026-03-01,paid,10.00
          fine,2026-03-02,created,10.00
    expect:
      format: csv
      rows: |
        order_id,mismatch_class
        early,awaiting_order
        back,cancelled
        before,outside_tracking
        lost,lost_event
        twice,duplicate_event
        off,amount_delta
        fine,match
