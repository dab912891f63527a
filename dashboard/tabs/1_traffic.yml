title: Traffic
gates: [events]
needs:
  - rows: select 1 from dds.session
    otherwise: No visits yet. Load your tracker's export with `clickstream load`, and build.
rows:
  - - {title: Events, kind: number, dataset: traffic, metrics: [Events], note: "each counted once"}
    - {title: Page views, kind: number, dataset: traffic, metrics: [Page views], note: "events of type pageview"}
    - {title: Sessions, kind: number, dataset: traffic, metrics: [Sessions], note: "dated by their start"}
    - {title: Visitors, kind: number, dataset: traffic, metrics: [Visitors], note: "distinct cookies"}

  - - {title: Events by hour, kind: area, dataset: hours, by: [hour], metrics: [Events], width: 7}
    - {title: Sessions and visitors by day, kind: lines, dataset: traffic, by: [day], metrics: [Sessions, Visitors], width: 5}

  - - {title: Top pages, kind: table, dataset: pages, by: [Page], metrics: [Page views], limit: 10}
    - {title: Events by device, kind: ranking, dataset: segments, by: [Device], metrics: [Events]}
    - {title: Events by country, kind: ranking, dataset: segments, by: [Country], metrics: [Events], limit: 10}

  - - {title: Weeks and months (all dates), kind: log, dataset: periods, by: [Start, Period], metrics: [Sessions, Visitors, New visitors, Known users]}
