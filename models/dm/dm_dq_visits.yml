models:
  - name: dm_dq_visits
    description: >
      Our sessions beside the trackers' own visits (`click_id`, `VisitID`), counting both on each day that they are
      active. Grain: one row for each `event_date` × `source`.
    config:
      meta: {owner: data_engineering}
    data_tests:
      - unique_key:
          name: dm_dq_visits_grain
          arguments: {columns: [event_date, source]}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: source, description: "{{ doc('source') }}"}
      - {name: visits, description: "The tracker's visits. NULL if it names none."}
      - {name: sessions, description: "Our sessions."}
