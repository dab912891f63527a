title: Data quality and runs
gates: []
rows:
  - - {title: Gates (all dates), kind: table, dataset: gates, by: [State], metrics: [Rows at fault], limit: 20}

  - - {title: Deliveries, kind: number, dataset: checks, metrics: [Deliveries], note: "messages of all topics"}
    - {title: Repeats, kind: number, dataset: days, metrics: [Repeats], note: "extra deliveries of events, not counted"}
    - {title: Rejected, kind: number, dataset: checks, metrics: [Rejected], note: "kept in ODS with a reason"}
    - {title: Orphan events, kind: number, dataset: checks, metrics: [Orphans], note: "events without their click"}

  - - {title: Rejected messages by reason, kind: daily_bars, dataset: errors, by: [day, Reason], metrics: [Rejected], width: 7}
    - title: Newest days
      kind: log
      dataset: days
      by: [Date, Status]
      metrics: [Events, Repeats, Late events, Longest lag (h)]
      width: 5
      limit: 10

  - - {title: "Newest dbt runs (UTC, all dates)", kind: log, dataset: runs, by: [Run], metrics: [Duration (s), Failed, Skipped], limit: 10, width: 7}
    - {title: Slowest models and tests (all dates), kind: table, dataset: runs, by: [Model], metrics: [Mean (s), Longest (s)], limit: 10, width: 5}
