sources:
  - name: ods
    description: >
      The logs of deliveries. Each ODS model writes its log in the same pass as its table, so that a message is parsed
      once. A batch that was absorbed twice collapses under `final`.
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '')) }}ods"
    tables:
      - name: browser_event_deliveries
        description: One row for each message that `ods.browser_event` has absorbed, accepted or not.
        config: {meta: {dagster: {asset_key: [ods_browser_event]}}}
        columns: &log_columns
          - {name: day, description: "{{ doc('day') }}"}
          - {name: batch_id, description: "{{ doc('batch_id') }}"}
          - {name: delivery_id, description: "{{ doc('delivery_id') }}"}
          - {name: key, description: "The delivery's key. Meaningless if the delivery was rejected."}
          - {name: key_version, description: "The version that the delivery carries."}
          - {name: cancels, description: "Whether the delivery cancels its key."}
          - {name: key_time, description: "The event's or order's time in this delivery."}
          - {name: received_at, description: "{{ doc('received_at') }}"}
          - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
          - {name: place, description: "The delivery's place in its partition or file."}
          - {name: content_hash, description: "A hash of the typed fields, by which repeats are compared."}
          - {name: error, description: "{{ doc('error') }}"}
          - {name: rejected_raw, description: "The message's text if it was rejected, else empty."}
          - {name: rejected_kafka_topic, description: "{{ doc('kafka_topic') }} Only for a rejected message."}
          - {name: rejected_kafka_partition, description: "{{ doc('kafka_partition') }} Only for a rejected message."}
          - {name: rejected_load_id, description: "{{ doc('load_id') }} Only for a rejected message."}
          - {name: rejected_file, description: "{{ doc('file') }} Only for a rejected message."}
          - {name: rejected_kafka_offset, description: "{{ doc('kafka_offset') }} Only for a rejected message."}
          - {name: rejected_line, description: "{{ doc('line') }} Only for a rejected message."}
      - name: location_event_deliveries
        description: One row for each message that `ods.location_event` has absorbed, accepted or not.
        config: {meta: {dagster: {asset_key: [ods_location_event]}}}
        columns: *log_columns
      - name: device_by_click_deliveries
        description: One row for each message that `ods.device_by_click` has absorbed, accepted or not.
        config: {meta: {dagster: {asset_key: [ods_device_by_click]}}}
        columns: *log_columns
      - name: geo_by_click_deliveries
        description: One row for each message that `ods.geo_by_click` has absorbed, accepted or not.
        config: {meta: {dagster: {asset_key: [ods_geo_by_click]}}}
        columns: *log_columns
      - name: hit_deliveries
        description: One row for each message that `ods.hit` has absorbed, accepted or not.
        config: {meta: {dagster: {asset_key: [ods_hit]}}}
        columns: *log_columns
      - name: order_deliveries
        description: One row for each message that `ods.order` has absorbed, accepted or not.
        config: {meta: {dagster: {asset_key: [ods_order]}}}
        columns: *log_columns
