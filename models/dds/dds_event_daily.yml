models:
  - name: dds_event_daily
    description: >
      Each day's events and their gaps, counted once for the gate and the quality tables. Grain: one row for each
      `event_date` × `source`.
    data_tests:
      - unique_key:
          name: dds_event_daily_grain
          arguments: {columns: [event_date, source]}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: source, description: "{{ doc('source') }}"}
      - {name: events, description: "{{ doc('events') }}"}
      - {name: pageviews, description: "{{ doc('pageviews') }}"}
      - {name: events_without_client, description: "Events with no cookie. They make no session or visitor until they heal."}
      - {name: orphan_events, description: "{{ doc('orphan_events') }}"}
      - {name: events_without_location, description: "Tracker events whose location has not arrived."}
      - {name: events_without_device, description: "Tracker events whose click's device has not arrived."}
      - {name: events_without_geo, description: "Tracker events whose click's place has not arrived."}
      - {name: excluded_events, description: "Events that don't count. The other counts of events leave them out; those of gaps don't."}
      - {name: purchases, description: "Purchase events."}
      - {name: last_hour_events, description: "Events from 23:00 on, which tell that the day is nearly over."}
