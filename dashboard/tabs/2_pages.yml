title: Landing pages and paths
gates: [events]
needs:
  - rows: select 1 from dds.session where pageviews > 0
    otherwise: No page views yet. If your tracker has another name for them, add it to event_types.csv.
rows:
  - - {title: Bounce rate, kind: number, dataset: landings, metrics: [Bounce rate], note: "one page, no cart or purchase"}
    - {title: First sessions, kind: number, dataset: landings, metrics: [First visits], note: "of all sessions"}
    - {title: Buying sessions, kind: number, dataset: landings, metrics: [Bought], note: "of all sessions"}

  - - {title: Top landing pages, kind: table, dataset: landings, by: [Page], metrics: [Sessions, Bounce rate, First visits, Bought], limit: 50, width: 7}
    - {title: Bounces by channel, kind: table, dataset: landings, by: [Channel], metrics: [Sessions, Bounce rate, Bought], width: 5}

  - - {title: Top steps from page to page, kind: table, dataset: paths, by: [From, To], metrics: [Steps], limit: 50, width: 7}
    - {title: Top exit pages, kind: table, dataset: exits, by: [Page], metrics: [Exits, Exit rate], limit: 50, width: 5}
