models:
  - name: stg_browser_raw
    description: >
      Every message of the topic `browser_events`, as received. The model creates the raw table, the Kafka-engine
      table and the materialized view between them. It is the only copy, so no dbt command empties it. Grain: one
      row for each `batch_id` × `delivery_id`.
    columns: &raw_columns
      - {name: raw, description: "{{ doc('raw') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: batch_id, description: "{{ doc('batch_id') }}"}
      - {name: delivery_id, description: "{{ doc('delivery_id') }}"}
      - {name: kafka_topic, description: "{{ doc('kafka_topic') }}"}
      - {name: kafka_partition, description: "{{ doc('kafka_partition') }}"}
      - {name: kafka_offset, description: "{{ doc('kafka_offset') }}"}
      - {name: load_id, description: "{{ doc('load_id') }}"}
      - {name: file, description: "{{ doc('file') }}"}
      - {name: line, description: "{{ doc('line') }}"}
      - {name: timezone, description: "{{ doc('timezone') }}"}

  - name: stg_location_raw
    description: >
      Every message of the topic `location_events`, as received. The model creates the raw table, the Kafka-engine
      table and the materialized view between them. It is the only copy, so no dbt command empties it. Grain: one
      row for each `batch_id` × `delivery_id`.
    columns: *raw_columns

  - name: stg_device_raw
    description: >
      Every message of the topic `device_events`, as received. The model creates the raw table, the Kafka-engine
      table and the materialized view between them. It is the only copy, so no dbt command empties it. Grain: one
      row for each `batch_id` × `delivery_id`.
    columns: *raw_columns

  - name: stg_geo_raw
    description: >
      Every message of the topic `geo_events`, as received. The model creates the raw table, the Kafka-engine table
      and the materialized view between them. It is the only copy, so no dbt command empties it. Grain: one row for
      each `batch_id` × `delivery_id`.
    columns: *raw_columns

  - name: stg_hits_raw
    description: >
      Every message of the topic `hits`, as received. The model creates the raw table, the Kafka-engine table and
      the materialized view between them. It is the only copy, so no dbt command empties it. Grain: one row for each
      `batch_id` × `delivery_id`.
    columns: *raw_columns

  - name: stg_orders_raw
    description: >
      Every message of the topic `orders`, as received. The model creates the raw table, the Kafka-engine table and
      the materialized view between them. It is the only copy, so no dbt command empties it. Grain: one row for each
      `batch_id` × `delivery_id`.
    columns: *raw_columns
