models:
  - name: dm_utm_effectiveness
    description: >
      What visitors did after each campaign's touches, beside what the backend was paid. A touch counts on the day
      that its session starts, orders on the day that they are placed. Grain: one row for each `event_date` × `utm_source` ×
      `utm_medium` × `utm_campaign`.
    config:
      meta: {owner: marketing}
    data_tests:
      - unique_key:
          name: dm_utm_effectiveness_grain
          arguments: {columns: [event_date, utm_source, utm_medium, utm_campaign]}
      - same_total:
          name: utm_effectiveness_sums_to_paid_revenue
          arguments:
            total: sum(paid_revenue)
            to: ref('dds_order')
            to_total: sum(paid_revenue)
            by: event_date
            to_by: order_date
    columns:
      - {name: event_date, description: "The day, in the reporting zone."}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: sessions, description: "{{ doc('sessions') }}"}
      - {name: carts, description: "{{ doc('carts') }}"}
      - {name: purchases, description: "{{ doc('purchases') }}"}
      - {name: declared_revenue, description: "{{ doc('declared_revenue') }}"}
      - {name: paid_orders, description: "Paid orders placed after a touch with these tags."}
      - {name: paid_revenue, description: "Their paid revenue. Over all rows it is the day's paid revenue."}
      - {name: untracked_revenue, description: "The part of `paid_revenue` from orders that no session declared. It is in the row without tags."}
      - {name: touches, description: "Arrivals with these tags, at the start of a session or within one."}
