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
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '')) }}stg"
    config:
      loaded_at_field: ingest_ts
      freshness:
        warn_after: {count: 2, period: hour}
        error_after: {count: 26, period: hour}
    tables:
      - {name: browser_raw, config: {meta: {dagster: {asset_key: [stg_browser_raw]}}}}
      - {name: location_raw, config: {meta: {dagster: {asset_key: [stg_location_raw]}}}}
      - {name: device_raw, config: {meta: {dagster: {asset_key: [stg_device_raw]}}}}
      - {name: geo_raw, config: {meta: {dagster: {asset_key: [stg_geo_raw]}}}}
      - {name: hits_raw, config: {meta: {dagster: {asset_key: [stg_hits_raw]}}}}
      - {name: orders_raw, config: {meta: {dagster: {asset_key: [stg_orders_raw]}}}}
  - name: ods
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '')) }}ods"
    tables:
      - {name: browser_event_deliveries, config: {meta: {dagster: {asset_key: [ods_browser_event]}}}}
      - {name: hit_deliveries, config: {meta: {dagster: {asset_key: [ods_hit]}}}}
      - {name: order_deliveries, config: {meta: {dagster: {asset_key: [ods_order]}}}}
      - {name: location_event_deliveries, config: {meta: {dagster: {asset_key: [ods_location_event]}}}}
      - {name: device_by_click_deliveries, config: {meta: {dagster: {asset_key: [ods_device_by_click]}}}}
      - {name: geo_by_click_deliveries, config: {meta: {dagster: {asset_key: [ods_geo_by_click]}}}}
  - name: meta
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '')) }}meta"
    tables:
      - {name: removal}
