models:
  - name: dm_campaign_daily
    description: >
      What each campaign cost and brought. Costs are dated by the platform, touches by their time and revenue by its
      order. Cost with no visit and revenue with no cost both appear. Grain: one row for each `date` × `channel` ×
      `utm_source` × `utm_medium` × `utm_campaign`.
    config:
      meta: {owner: marketing}
    data_tests:
      - unique_key:
          name: dm_campaign_daily_grain
          arguments: {columns: [date, channel, utm_source, utm_medium, utm_campaign]}
      - same_total:
          name: campaign_costs_sum_to_the_source
          arguments:
            total: "sum(cost)"
            to: ref('dds_ad_cost')
            to_total: "sum(cost)"
            by: date
            to_by: cost_date
      - same_total:
          name: campaign_revenue_sums_to_paid_revenue_by_each_model
          arguments:
            total: "sum(revenue_first_touch + revenue_last_non_direct + revenue_linear)"
            to: ref('dds_order')
            to_total: "3 * sum(paid_revenue)"
            by: date
            to_by: order_date
    columns:
      - {name: date, description: "The day."}
      - {name: channel, description: "The channel, or `unattributed` for orders with no session."}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: cost, description: "The spend, in the reporting currency."}
      - {name: clicks, description: "Clicks, as the platform counts them."}
      - {name: impressions, description: "Times that the ads were shown."}
      - {name: touches, description: "Arrivals with these tags."}
      - {name: orders, description: "Paid orders, by last non-direct touch."}
      - {name: new_customers, description: "Of those, the ones that are a user's first."}
      - {name: revenue_first_touch, description: "Paid revenue, by first touch."}
      - {name: revenue_last_non_direct, description: "Paid revenue, by last non-direct touch."}
      - {name: revenue_linear, description: "Paid revenue, shared equally among an order's touches."}
