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
