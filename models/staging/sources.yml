sources:
  - name: kafka
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '')) }}stg"
    tables:
      - {name: browser_events, identifier: browser_kafka}
      - {name: location_events, identifier: location_kafka}
      - {name: device_events, identifier: device_kafka}
      - {name: geo_events, identifier: geo_kafka}
      - {name: hits, identifier: hits_kafka}
      - {name: orders, identifier: orders_kafka}
