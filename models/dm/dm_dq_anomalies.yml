models:
  - name: dm_dq_anomalies
    description: >
      Each finished day's figures, held against the same weekday of up to eight earlier weeks by the seed
      `anomaly_limits`. Grain: one row for each `check_date` × `source` × `metric`.
    config:
      meta: {owner: data_engineering}
    data_tests:
      - unique_key:
          name: dm_dq_anomalies_grain
          arguments: {columns: [check_date, source, metric]}
    columns:
      - {name: check_date, description: "The day."}
      - {name: source, description: "The event source; `orders` for revenue and the tracked share; the ODS table for rejections."}
      - {name: metric, description: "`events`, `sessions`, `purchases`, `paid_revenue`, `tracked_share` or `rejections`."}
      - {name: value, description: "The day's figure. The tracked share is that of its orders which a purchase event names."}
      - {name: usual, description: "The median of the earlier weeks. NULL until there are three."}
      - {name: deviation, description: "How far the figure is from the usual one, in standard deviations of chance."}
      - {name: is_anomaly, description: "Whether it is beyond the metric's limits."}
      - {name: message, description: "An anomaly in words, as the summary and the alert give it."}
