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
