models:
  - name: dds_visitor
    description: >
      Each cookie's first session. Grain: one row for each `client_id`.
    data_tests:
      - equals_rebuild:
          name: dds_visitor_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: first_date, description: "The day on which its first session starts."}
      - {name: first_session_start, description: "The time at which it does."}
      - {name: first_source, description: "The source of that session."}
