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
      How an arrival decides its channel: by its tags, else an ad's click id, else the source's own ad flag, else
      its referrer. With no rule, tags give `other`, an outside referrer gives `referral`, and the rest is `direct`.
      Of two lines for one value, the later wins.
    config:
      column_types: {field: String, value: String, channel: String}
    columns:
      - name: field
        description: "`source_medium` (written `source / medium`), `medium`, `source`, `click_id` (a URL parameter's name) or `referer`."
        data_tests:
          - accepted_values:
              name: channel_rules_name_known_fields
              arguments: {values: [source_medium, medium, source, click_id, referer]}
      - name: value
        description: >
          The text to match, in any letter case. A `referer` is an app's id, or a host with all its subdomains, of
          which the longest listed wins. `google.*`, or just `google`, is that site in every country.
      - {name: channel, description: "The channel that the rule gives. For a `referer`, `direct` means that it is no referrer."}

  - name: funnel_steps
    description: The funnel, in up to 8 steps. A session reaches a step only through the earlier ones, in order. Lines with one `step` are its alternatives.
    config:
      column_types: {step: UInt8, step_name: String, event_type: String, url_path: String}
    columns:
      - {name: step, description: "The step's place, from 1."}
      - {name: step_name, description: "The step's name in `dm.funnel_daily`."}
      - {name: event_type, description: The event type that makes the step. Empty means any.}
      - {name: url_path, description: "A LIKE pattern for the path, such as `/product/%`. Empty means any."}

  - name: rfm_thresholds
    description: >
      What each RFM score takes, if the shop has bounds of its own: a user gets the highest score whose bound they
      meet, else 1. A measure whose column is empty is scored by fifths of the buyers.
    config:
      column_types:
        score: UInt8
        max_recency_days: Nullable(Int32)
        min_order_count: Nullable(UInt32)
        min_total_amount: Nullable(Decimal(18, 2))
    columns:
      - {name: score, description: "The score, from 5 down to 2."}
      - {name: max_recency_days, description: The most days since the last paid order.}
      - {name: min_order_count, description: The fewest paid orders.}
      - {name: min_total_amount, description: "The least paid revenue, in the reporting currency."}

  - name: order_statuses
    description: The shop's words for order statuses. An order with any other word has no status, and closes the money gate.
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

  - name: event_types
    description: Each source's words for the contract's event types. Any other event keeps its own name.
    config:
      column_types: {source: String, word: String, event_type: String}
    columns:
      - {name: source, description: "{{ doc('source') }}"}
      - {name: word, description: "The event's name, or its e-commerce action, in any letter case."}
      - {name: event_type, description: "`pageview`, `product_view`, `add_to_cart`, `purchase`, or a type of the shop's own."}

  - name: placeholder_ids
    description: Ids that mean nobody, as a user, a login or a cookie.
    config:
      column_types: {id: String}
    columns:
      - {name: id, description: "The id, in any letter case."}

  - name: private_parameters
    description: The URL parameters and event properties whose values `dm` never shows.
    config:
      column_types: {name: String}
    columns:
      - {name: name, description: "The parameter's name, in any letter case."}

  - name: traffic_exclusions
    description: Traffic that doesn't count. An event that fits a line is in `dds.excluded_event_v`, and in no session.
    config:
      column_types: {field: String, pattern: String, excluded_as: String}
    columns:
      - name: field
        description: >
          `ip_address`, `client_id`, `login_id`, `site`, `url_path`, `user_agent`, `page_agent` (the user agent of
          an event on a web page, not from an app or a server) or `is_bot` (the source's own flag).
        data_tests:
          - accepted_values:
              name: traffic_exclusions_name_known_fields
              arguments: {values: [ip_address, client_id, login_id, site, url_path, user_agent, page_agent, is_bot]}
      - name: pattern
        description: >
          The whole value, in any letter case, with `%` or `*` for any text; or a network, such as `203.0.113.0/24`.
          For an agent, a regular expression that is found anywhere in it.
      - {name: excluded_as, description: "The reason that `dm.excluded_traffic_daily` shows."}

  - name: source_periods
    description: >
      When each source counts, for a site that has had two trackers. Where no line names an event's source and site,
      it always counts. Other events are excluded as `outside_period`.
    config:
      column_types: {source: String, site: String, first_day: Nullable(Date), last_day: Nullable(Date)}
    columns:
      - {name: source, description: "{{ doc('source') }}"}
      - {name: site, description: The site. Empty means all.}
      - {name: first_day, description: The first day that counts. Empty means from the start.}
      - {name: last_day, description: The last day that counts. Empty means for good.}

  - name: exchange_rates
    description: What other currencies are worth. An order takes the latest rate on or before its day.
    config:
      column_types: {date: Date, currency: String, rate: "Decimal(18, 10)"}
    columns:
      - {name: date, description: "The first day of the rate, as YYYY-MM-DD."}
      - {name: currency, description: "The currency's code."}
      - {name: rate, description: Units of the reporting currency for one.}

  - name: experiments
    description: >
      What differs from the defaults, in a line for each variant. Without a line, the control is the variant `control`,
      else the first by name, and the split is even.
    config:
      column_types:
        {experiment: String, variant: String, is_control: String, planned_share: Nullable(Float64), experiment_key: String, variant_key: String}
    columns:
      - {name: experiment, description: "The experiment's id. Empty on a line that only names keys."}
      - {name: variant, description: "The variant's id."}
      - {name: is_control, description: "`true` for the control."}
      - {name: planned_share, description: "The variant's planned weight, such as 90 beside 10. Give it for all of an experiment's variants, or none."}
      - {name: experiment_key, description: "A property that names the experiment, besides `experiment_id`."}
      - {name: variant_key, description: "The property that then names the variant."}

  - name: anomaly_limits
    description: When a day's figure is an anomaly, in `dm.dq_anomalies`. A metric without a line is never one.
    config:
      column_types: {metric: String, low: Nullable(Float64), high: Nullable(Float64), sigmas: Float64, min_sample: Float64}
    columns:
      - {name: metric, description: The metric.}
      - {name: low, description: The figure must be below this multiple of the usual one. Empty means never.}
      - {name: high, description: Or it must be above this multiple. Empty means never.}
      - {name: sigmas, description: It must also be this many standard deviations of chance from the usual one.}
      - {name: min_sample, description: "A usual day must have this many sessions, purchases or orders behind the figure."}
