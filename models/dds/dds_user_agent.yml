models:
  - name: dds_user_agent
    description: >
      The browser, system and device of each user agent whose source leaves one of them out, by the seed
      `user_agent_rules`. Grain: one row for each `event_date` × `user_agent`.
    data_tests:
      - equals_rebuild:
          name: dds_user_agent_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: user_agent, description: "{{ doc('user_agent') }}"}
      - {name: browser, description: "{{ doc('browser') }}"}
      - {name: browser_major_version, description: "{{ doc('browser_major_version') }}"}
      - {name: operating_system, description: "{{ doc('operating_system') }}"}
      - {name: operating_system_root, description: "{{ doc('operating_system_root') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
