title: Revenue and RFM
gates: [events, money]
needs:
  - rows: select 1 from dds.order where status = 'paid'
    otherwise: No paid orders yet. Load your shop's orders with `clickstream load`, and build.
rows:
  - - {title: Paid revenue, kind: number, dataset: revenue, metrics: [Paid revenue], note: "total of the orders now paid"}
    - {title: Paid orders, kind: number, dataset: campaigns, metrics: [Paid orders], note: "dated by their creation"}
    - {title: Average order, kind: number, dataset: campaigns, metrics: [Average order], note: "with discount and delivery"}
    - {title: Orders seen by a tracker, kind: number, dataset: orders, metrics: [Tracked], note: "of the backend's orders"}

  - - {title: Paid revenue by day, kind: daily_bars, dataset: revenue, by: [day], metrics: [Paid revenue], width: 7}
    - {title: Paid revenue by category, kind: table, dataset: revenue, by: [Category], metrics: [Paid revenue, Units], width: 5}

  - - {title: Buyers by R and F score (all dates), kind: heatmap, dataset: buyers, by: [Frequency, Recency], metrics: [Buyers]}
    - {title: Top RFM segments (all dates), kind: table, dataset: buyers, by: [Segment], metrics: [Paid revenue, Buyers], limit: 10}
    - {title: Tracked purchases against orders, kind: table, dataset: orders, by: [Class], metrics: [Orders, Tracker, Backend]}
