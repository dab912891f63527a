models:
  - name: dm_funnel_daily
    description: >
      How many sessions reached each step of the seed `funnel_steps`, in order. Grain: one row for each
      `session_date` × `channel` × `device_category` × `step`.
    config:
      meta: {owner: marketing}
    data_tests:
      - unique_key:
          name: dm_funnel_daily_grain
          arguments: {columns: [session_date, channel, device_category, step], day: session_date}
      - references:
          name: funnel_daily_steps_are_in_the_seed
          arguments:
            column_name: step_name
            to: ref('funnel_steps')
            field: step_name
      - equals_rebuild:
          name: dm_funnel_daily_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: session_date, description: "{{ doc('session_date') }}"}
      - {name: channel, description: "{{ doc('channel') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: step, description: "The step's place, from 1."}
      - {name: step_name, description: "The step's name."}
      - {name: sessions, description: "Sessions that made this step after all the earlier ones."}
