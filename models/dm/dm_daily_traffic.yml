models:
  - name: dm_daily_traffic
    description: >
      How many people came each day. Grain: one row for each `event_date`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - unique_key:
          name: dm_daily_traffic_grain
          arguments: {columns: [event_date]}
      - same_total:
          name: daily_traffic_has_every_session
          arguments:
            total: sum(sessions)
            to: ref('dds_session')
            to_total: count()
            by: event_date
            to_by: session_date
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: events, description: "{{ doc('events') }}"}
      - {name: pageviews, description: "{{ doc('pageviews') }}"}
      - {name: sessions, description: "{{ doc('sessions') }}"}
      - {name: visitors, description: "{{ doc('visitors') }}"}
      - {name: known_users, description: "The number of distinct users among the visitors. A cookie belongs to its latest buyer or else login, in its past days too."}
