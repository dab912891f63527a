models:
  - name: dds_ad_cost
    description: >
      What each campaign cost, by its latest delivery. The rows of one file add up. Grain: one row for each
      `cost_date` × `utm_source` × `utm_medium` × `utm_campaign` × `account` × `currency`.
    data_tests:
      - unique_key:
          name: dds_ad_cost_grain
          arguments: {columns: [cost_date, utm_source, utm_medium, utm_campaign, account, currency]}
    columns:
      - {name: cost_date, description: "The day, as the platform cuts it."}
      - {name: channel, description: "The channel that these tags give a visit."}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: account, description: "The ad account."}
      - {name: cost, description: "The spend in the reporting currency. NULL while its rate is missing."}
      - {name: clicks, description: "Clicks, as the platform counts them."}
      - {name: impressions, description: "Times that the ads were shown."}
      - {name: currency, description: "The currency of the spend."}
      - {name: exchange_rate, description: "Units of the reporting currency for one."}
      - {name: original_cost, description: "The spend as sent."}
