models:
  - name: dds_cohort_activity
    description: >
      Each day's cookies, by the day on which they were first seen. Read `dm.retention_cohorts` instead. Grain: one
      row for each `event_date` × `cohort_date`.
    data_tests:
      - equals_rebuild:
          name: dds_cohort_activity_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: cohort_date, description: "The day on which the cookies were first seen."}
      - {name: visitors, description: "The cohort's cookies that were active on this day."}
