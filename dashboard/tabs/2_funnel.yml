title: Funnel and channels
rows:
  - - {title: Entered the funnel, kind: number, dataset: funnel, metrics: [Entered], note: "sessions that made the first step"}
    - {title: Completed the funnel, kind: number, dataset: funnel, metrics: [Completed], note: "sessions that made every step, in order"}
    - {title: Conversion, kind: number, dataset: funnel, metrics: [Conversion], note: "completed of entered"}

  - - {title: Sessions that reach each step, kind: bars, dataset: funnel, by: [Step], metrics: [Sessions]}
    - {title: Conversion by channel, kind: table, dataset: funnel, by: [Channel], metrics: [Entered, Completed, Conversion]}

  - - title: Paid revenue by channel, under three attribution models
      kind: table
      dataset: attribution
      by: [Channel]
      metrics: [Last non-direct, First touch, Linear]
    - {title: "Visitors who came back, by days since their first visit", kind: bars, dataset: retention, by: [Age], metrics: [Came back]}

  - - title: Top campaigns
      kind: table
      dataset: campaigns
      by: [Source, Campaign]
      metrics: [Sessions, Purchases, Declared by the tracker, Paid revenue]
      limit: 10
