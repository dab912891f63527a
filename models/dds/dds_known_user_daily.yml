models:
  - name: dds_known_user_daily
    description: >
      The days on which each known user came, with any of their cookies. Grain: one row for each `event_date` ×
      `user_id`.
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: user_id, description: "{{ doc('user_id') }}"}
