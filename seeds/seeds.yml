seeds:
  - name: product_catalog
    description: The shop's products. An order line whose SKU is not here keeps its revenue, under the category `unknown`.
    config:
      column_types: {sku: String, name: String, category: String, price: "Decimal(18, 2)"}
    data_tests:
      - unique_key: {name: product_catalog_grain, arguments: {columns: [sku]}}
    columns:
      - {name: sku, description: "The product's id, as order lines spell it."}
      - {name: name, description: "The product's name."}
      - {name: category, description: "The category that `dm.revenue_daily` reports."}
      - {name: price, description: "The list price. Revenue comes from order lines, never from here."}

  - name: device_categories
    description: Metrica's device codes and the tracker's words for them. A code that is not here stays as it was sent.
    config:
      column_types: {code: String, device_category: String}
    columns:
      - {name: code, description: "A `DeviceCategory` code or a `device_type` word, in any letter case."}
      - {name: device_category, description: What the event contract calls it.}

  - name: channel_rules
    description: >
      How a session's first event decides its channel. Fields are tried in the order `source_medium`, `medium`,
      `source`, `referer`, and the first that has a rule wins. With no rule, any UTM tag gives `other`, a referer
      from another site gives `referral`, and the rest is `direct`.
    config:
      column_types: {field: String, value: String, channel: String}
    columns:
      - name: field
        description: "`source_medium` (written `source / medium`), `medium`, `source`, or `referer` (the site's name: `google` for `www.google.co.uk`)."
        data_tests:
          - accepted_values:
              name: channel_rules_name_known_fields
              arguments: {values: [source_medium, medium, source, referer]}
      - {name: value, description: "The text to match, whole, in any letter case."}
      - {name: channel, description: The channel that the rule gives.}

  - name: funnel_steps
    description: The funnel, in up to 8 steps. A session reaches a step only through the earlier ones, in order.
    config:
      column_types: {step: UInt8, step_name: String, event_type: String, url_path: String}
    columns:
      - {name: step, description: "The step's place, from 1."}
      - {name: step_name, description: "The step's name in `dm.funnel_daily`."}
      - {name: event_type, description: The event type that makes the step. Empty means any.}
      - {name: url_path, description: "A LIKE pattern for the path, such as `/product/%`. Empty means any."}

  - name: rfm_thresholds
    description: What each RFM score takes. A user gets the highest score whose bound they meet, else 1.
    config:
      column_types: {score: UInt8, max_recency_days: Int32, min_order_count: UInt32, min_total_amount: "Decimal(18, 2)"}
    columns:
      - {name: score, description: "The score, from 5 down to 2."}
      - {name: max_recency_days, description: The most days since the last paid order.}
      - {name: min_order_count, description: The fewest paid orders.}
      - {name: min_total_amount, description: The least paid revenue.}

  - name: order_statuses
    description: The shop's words for order statuses. An order with any other word has no status, and the build's summary names the word.
    config:
      column_types: {word: String, status: String}
    columns:
      - {name: word, description: "The word as the backend sends it, in any letter case."}
      - name: status
        description: "`created`, `paid`, `cancelled` or `refunded`."
        data_tests:
          - accepted_values:
              name: order_statuses_name_known_statuses
              arguments: {values: [created, paid, cancelled, refunded]}

  - name: accepted_orphan_days
    description: Days that pass the gate whatever their share of orphans, because their clicks are known to be lost for good.
    config:
      column_types: {event_date: Date, reason: String}
    columns:
      - {name: event_date, description: "The day, as YYYY-MM-DD."}
      - {name: reason, description: "Why it is accepted, for whoever asks next year."}
