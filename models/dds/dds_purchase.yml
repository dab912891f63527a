models:
  - name: dds_purchase
    description: >
      Each order id that an event declares. Grain: one row for each `source` × `event_id` × `position`.
    data_tests:
      - unique_key:
          name: dds_purchase_grain
          arguments: {columns: [source, event_id, position], day: event_date}
      - equals_rebuild:
          name: dds_purchase_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: source, description: "{{ doc('source') }}"}
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: position, description: "The id's place in the event's `purchase_id`, from 1."}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: event_time, description: "{{ doc('event_time') }}"}
      - {name: order_id, description: "{{ doc('order_id') }}"}
      - {name: declared_revenue, description: "{{ doc('declared_revenue') }}"}
      - {name: login_id, description: "{{ doc('login_id') }}"}
