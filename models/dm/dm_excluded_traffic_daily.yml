models:
  - name: dm_excluded_traffic_daily
    description: >
      The events that don't count, by reason. It is built under a closed gate too. Grain: one row for each
      `event_date` × `source` × `excluded_as`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - same_total:
          name: excluded_traffic_has_every_excluded_event
          arguments:
            total: sum(events)
            to: ref('dds_event_daily')
            to_total: sum(excluded_events)
            by: event_date
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: source, description: "{{ doc('source') }}"}
      - {name: excluded_as, description: "{{ doc('excluded_as') }}"}
      - {name: events, description: "{{ doc('events') }}"}
