models:
  - name: dds_cookie_funnel
    description: >
      The funnel across sessions, as if each cookie were a person. Read `dm.user_funnel_daily` instead. Grain: one row
      for each `first_step_date` × `depth`.
    data_tests:
      - equals_rebuild:
          name: dds_cookie_funnel_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: first_step_date, description: "A day on which the cookie made the first step."}
      - {name: depth, description: "The steps that it made in order within `funnel_window_days`."}
      - {name: cookies, description: "How many cookies got exactly so far."}
