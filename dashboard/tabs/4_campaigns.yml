title: Campaigns
gates: [events, money]
needs:
  - rows: select 1 from dds.ad_cost
    otherwise: No ad costs yet. Load the campaign reports of your ad platforms with `clickstream load`, and build.
  - rows: select 1 from dds.order where status = 'paid'
    otherwise: No paid orders yet, so campaigns have no revenue. Load your shop's orders with `clickstream load`, and build.
rows:
  - - {title: Ad cost, kind: number, dataset: spend, metrics: [Cost], note: "as last reported"}
    - {title: Revenue from ads, kind: number, dataset: spend, metrics: [Revenue from ads], note: "by last non-direct touch"}
    - {title: ROAS, kind: number, dataset: spend, metrics: [ROAS], note: "that revenue over cost"}
    - {title: Cost of a new customer, kind: number, dataset: spend, metrics: [Cost of a new customer], note: "of those that ads brought"}

  - - title: Top campaigns
      kind: table
      dataset: spend
      by: [Campaign]
      metrics: [Paid revenue, Cost, ROAS, Touches, Orders, New customers, Cost of a new customer]
      limit: 100

  - - {title: Ad cost and its revenue by day, kind: lines, dataset: spend, by: [day], metrics: [Cost, Revenue from ads], width: 5}
    - {title: ROAS under three attribution models, kind: table, dataset: spend, by: [Channel], metrics: [Cost, ROAS, "ROAS, first touch", "ROAS, linear"], width: 7}

  - - title: Payback by cohort (all dates)
      kind: log
      dataset: cohorts
      by: [Cohort, Channel]
      metrics: [Customers, Cost, Revenue so far, Revenue per customer, Paid back so far, In month 1, By month 3, By month 12]

  - - {title: Spend without visits, kind: table, dataset: spend_without_visits, by: [Campaign], metrics: [Cost, Clicks, Days], limit: 50}
    - {title: Paid visits without spend, kind: table, dataset: visits_without_spend, by: [Campaign], metrics: [Touches, Days], limit: 50}
