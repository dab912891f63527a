sources:
  - name: kafka
    description: >
      The topics, as Kafka-engine tables. Do not select from them: a read consumes messages that then never reach STG.
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '')) }}stg"
    tables:
      - name: browser_events
        identifier: browser_kafka
        description: One message for each action in the browser.
        columns: &message
          - {name: raw, description: "{{ doc('raw') }}"}
      - name: location_events
        identifier: location_kafka
        description: The page and the tags of each action.
        columns: *message
      - name: device_events
        identifier: device_kafka
        description: The device and the cookie of each click.
        columns: *message
      - name: geo_events
        identifier: geo_kafka
        description: The place of each click.
        columns: *message
      - name: hits
        identifier: hits_kafka
        description: Metrica's hits, one wide row each.
        columns: *message
      - name: orders
        identifier: orders_kafka
        description: The backend's orders, sent again as they change.
        columns: *message

  - name: stg
    description: The raw tables that the staging models create. Their freshness is the time of the last delivery.
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '')) }}stg"
    config:
      loaded_at_field: ingest_ts
      freshness:
        warn_after: {count: 2, period: hour}
        error_after: {count: 26, period: hour}
    tables:
      - name: browser_raw
        description: Every message of `browser_events`, as received.
        config: {meta: {dagster: {asset_key: [stg_browser_raw]}}}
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
      - name: location_raw
        description: Every message of `location_events`, as received.
        config: {meta: {dagster: {asset_key: [stg_location_raw]}}}
        columns: *raw_columns
      - name: device_raw
        description: Every message of `device_events`, as received.
        config: {meta: {dagster: {asset_key: [stg_device_raw]}}}
        columns: *raw_columns
      - name: geo_raw
        description: Every message of `geo_events`, as received.
        config: {meta: {dagster: {asset_key: [stg_geo_raw]}}}
        columns: *raw_columns
      - name: hits_raw
        description: Every message of `hits`, as received.
        config: {meta: {dagster: {asset_key: [stg_hits_raw]}}}
        columns: *raw_columns
      - name: orders_raw
        description: Every message of `orders`, as received.
        config: {meta: {dagster: {asset_key: [stg_orders_raw]}}}
        columns: *raw_columns
