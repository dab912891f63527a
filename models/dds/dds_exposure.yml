models:
  - name: dds_exposure
    description: >
      Who saw which variant: the events whose `properties` name an experiment and a variant. Grain: one row for each
      `event_date` × `experiment` × `variant` × `client_id` × `login_id`.
    data_tests:
      - equals_rebuild:
          name: dds_exposure_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: experiment, description: "The experiment's id."}
      - {name: variant, description: "The variant's id."}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: login_id, description: "{{ doc('login_id') }}"}
      - {name: exposed_at, description: "The day's first such event."}
