models:
  - name: dm_attribution_daily
    description: >
      Paid revenue by channel under three models, over the touches of all the buyer's cookies in the 30 days before
      the order. Each model sums to paid revenue to the cent, so filter on one. Grain: one row for each `order_date`
      × `model` × `channel`.
    config:
      meta: {owner: marketing}
    data_tests:
      - unique_key:
          name: dm_attribution_daily_grain
          arguments: {columns: [order_date, model, channel]}
      - same_total:
          name: first_touch_sums_to_paid_revenue
          arguments:
            total: "sumIf(revenue, model = 'first_touch')"
            to: ref('dds_order')
            to_total: sum(paid_revenue)
            by: order_date
      - same_total:
          name: last_non_direct_sums_to_paid_revenue
          arguments:
            total: "sumIf(revenue, model = 'last_non_direct')"
            to: ref('dds_order')
            to_total: sum(paid_revenue)
            by: order_date
      - same_total:
          name: linear_sums_to_paid_revenue
          arguments:
            total: "sumIf(revenue, model = 'linear')"
            to: ref('dds_order')
            to_total: sum(paid_revenue)
            by: order_date
    columns:
      - {name: order_date, description: "{{ doc('order_date') }}"}
      - {name: model, description: "`first_touch`, `last_non_direct` or `linear`."}
      - {name: channel, description: "The channel credited, or `unattributed` for an order with no session."}
      - {name: revenue, description: "The paid revenue credited."}

unit_tests:
  - name: attribution_splits_to_the_cent
    description: >
      The path spans the user's cookies and ends at the order. It leaves out sessions over 30 days old. The odd cent goes
      to the last touch, and an order with no session is unattributed.
    model: dm_attribution_daily
    overrides:
      macros: {behind_the_gate: ""}
    given:
      - input: ref('dds_order')
        format: csv
        rows: |
          order_id,user_id,status,order_date,created_at,paid_revenue
          1,ann,paid,2026-02-10,2026-02-10 12:00:00,100.00
          2,,paid,2026-02-10,2026-02-10 12:00:00,5.00
          3,ann,refunded,2026-02-10,2026-02-10 12:00:00,70.00
      - input: ref('dds_purchase')
        format: csv
        rows: |
          order_id,client_id,event_time
          1,laptop,2026-02-10 12:00:00
      - input: ref('dds_identity_map')
        format: csv
        rows: |
          client_id,user_id,is_current
          laptop,ann,true
          phone,ann,true
      - input: ref('dds_touch')
        format: csv
        rows: |
          client_id,touch_time,session_end,channel
          phone,2026-01-11 11:00:00,2026-01-11 11:59:59,display
          phone,2026-01-11 12:40:00,2026-01-11 12:50:00,social
          laptop,2026-02-09 09:00:00,2026-02-09 09:10:00,email
          laptop,2026-02-10 11:50:00,2026-02-10 12:00:00,direct
          laptop,2026-02-10 15:00:00,2026-02-10 15:10:00,affiliate
    expect:
      format: csv
      rows: |
        model,channel,revenue
        first_touch,social,100.00
        last_non_direct,email,100.00
        linear,social,33.33
        linear,email,33.33
        linear,direct,33.34
        first_touch,unattributed,5.00
        last_non_direct,unattributed,5.00
        linear,unattributed,5.00
