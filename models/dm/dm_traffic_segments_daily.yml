models:
  - name: dm_traffic_segments_daily
    description: >
      Each day's events by the country, device, browser and tags of the event itself. Grain: one row for each
      `event_date` × `region_country` × `device_category` × `browser` × `utm_source` × `utm_medium`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - unique_key:
          name: dm_traffic_segments_daily_grain
          arguments: {columns: [event_date, region_country, device_category, browser, utm_source, utm_medium], day: event_date}
      - same_total:
          name: traffic_segments_have_every_event
          arguments:
            total: sum(events)
            to: ref('dds_event_daily')
            to_total: sum(events)
            by: event_date
            daily: true
      - equals_rebuild:
          name: dm_traffic_segments_daily_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: region_country, description: "{{ doc('region_country') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: browser, description: "{{ doc('browser') }}"}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: events, description: "{{ doc('events') }}"}
      - {name: pageviews, description: "{{ doc('pageviews') }}"}
      - {name: visitors, description: "{{ doc('visitors') }}"}
