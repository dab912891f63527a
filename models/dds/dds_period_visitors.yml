models:
  - name: dds_period_visitors
    description: >
      Exact visitors by week and month. A build counts only the periods that changed. Grain: one row for each `period`
      × `period_start`.
    data_tests:
      - equals_rebuild:
          name: dds_period_visitors_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: period, description: "`week`, from Monday, or `month`."}
      - {name: period_start, description: "Its first day."}
      - {name: visitors, description: "{{ doc('visitors') }}"}
