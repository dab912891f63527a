models:
  - name: dm_day_status
    description: >
      How settled each day is, and how its events arrived. It is a label only: later data is still applied. Grain:
      one row for each `event_date`.
    config:
      meta: {owner: data_engineering}
    data_tests:
      - unique_key:
          name: dm_day_status_grain
          arguments: {columns: [event_date]}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: status, description: "`provisional` for the newest `provisional_days` (7) days of the data, else `settled`."}
      - {name: events, description: "{{ doc('events') }}"}
      - {name: deliveries, description: "Accepted messages about the day's events, repeats included."}
      - {name: repeats, description: "Deliveries beyond the first of each event."}
      - {name: late_events, description: "Events first received after their day had ended."}
      - {name: avg_lag_seconds, description: "The mean time from an event to its first delivery."}
      - {name: max_lag_seconds, description: "The longest such time."}
