models:
  - name: ods_delivery_daily
    description: >
      How many deliveries of each batch were accepted, and how many rejected for each reason. Grain: one row for
      each `day` × `table_name` × `batch_id` × `error`.
    data_tests:
      - unique_key:
          name: ods_delivery_daily_grain
          arguments: {columns: [day, table_name, batch_id, error], day: day}
    columns:
      - {name: day, description: "{{ doc('day') }}"}
      - {name: table_name, description: "{{ doc('table_name') }}"}
      - {name: batch_id, description: "{{ doc('batch_id') }}"}
      - {name: error, description: "{{ doc('error') }}"}
      - {name: deliveries, description: "The number of messages, repeats included."}
      - {name: rejected_by_load, description: "The rejected messages of each `load_id`."}
      - {name: first_line_by_load, description: "The line of each load's first rejected message."}
