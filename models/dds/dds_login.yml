models:
  - name: dds_login
    description: >
      The logins that each cookie was seen under. Grain: one row for each `event_date` × `client_id` × `login_id`.
    data_tests:
      - equals_rebuild:
          name: dds_login_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: login_id, description: "{{ doc('login_id') }}"}
      - {name: last_seen_at, description: "The day's last event of the cookie under this login."}
