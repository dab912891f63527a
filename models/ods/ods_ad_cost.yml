models:
  - name: ods_ad_cost
    description: >
      Ad costs, typed. Each row of a file is a key of its own. Read `dds.ad_cost`, which keeps the latest delivery.
    columns:
      - {name: date, description: "The day, as the platform cuts it."}
      - {name: source, description: "The campaign's `utm_source`."}
      - {name: medium, description: "Its `utm_medium`."}
      - {name: campaign, description: "Its `utm_campaign`."}
      - {name: cost, description: "The spend, as sent."}
      - {name: currency, description: "The currency of the spend."}
      - {name: clicks, description: "Clicks, as the platform counts them."}
      - {name: impressions, description: "Times that the ads were shown."}
      - {name: account, description: "The ad account."}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: starts_at, description: "The start of `date` in the reporting zone."}
      - {name: in_load, description: "The load, for a row of a file."}
      - {name: position, description: "The line, or the offset in Kafka."}
      - {name: cost_key, description: "A hash of the day, the tags, the account and the row's place in its file."}
      - {name: cost_date, description: "The same as `date`."}
      - {name: precedence, description: "{{ doc('precedence') }}"}
