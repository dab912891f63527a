models:
  - name: dm_period_traffic
    description: >
      How many people came each week and month, exactly. Filter on one `period`. Grain: one row for each `period` ×
      `period_start`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - unique_key:
          name: dm_period_traffic_grain
          arguments: {columns: [period, period_start]}
      - same_total:
          name: weeks_and_months_have_every_session
          arguments:
            total: "sum(sessions)"
            to: ref('dds_session')
            to_total: "2 * count()"
    columns:
      - {name: period, description: "`week`, from Monday, or `month`."}
      - {name: period_start, description: "Its first day."}
      - {name: sessions, description: "{{ doc('sessions') }}"}
      - {name: visitors, description: "{{ doc('visitors') }}"}
      - {name: new_visitors, description: "Cookies whose first session is in the period."}
      - {name: known_users, description: "The distinct users among the visitors."}
