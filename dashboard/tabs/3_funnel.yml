title: Funnel and channels
gates: [events, money]
needs:
  - rows: select 1 from dds.session where funnel_depth > 1
    otherwise: >-
      No session gets past the funnel's first step. funnel_steps.csv lists the events that it needs, and
      event_types.csv what your tracker calls them.
  - rows: select 1 from dds.touch where carts > 0
    otherwise: No `add_to_cart` events yet. If your tracker has another name for them, add it to event_types.csv.
  - rows: select 1 from dds.purchase
    otherwise: No `purchase` events yet. If your tracker has another name for them, add it to event_types.csv.
  - rows: select 1 from dds.order where status = 'paid'
    otherwise: No paid orders yet, so channels have no revenue. Load your shop's orders with `clickstream load`, and build.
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

  - - {title: "People who reach each step across sessions and devices, once for each day that they start", kind: bars, dataset: people_funnel, by: [Step], metrics: [People]}
