models:
  - name: dds_event
    description: >
      Each tracker event with its location and its click's context. An event whose pieces are missing is kept, with
      NULLs, and heals when they arrive, however late. Grain: one row for each `event_id`.
    data_tests:
      - unique_key:
          name: dds_event_grain
          arguments: {columns: [event_id], day: event_date}
      - equals_rebuild:
          name: dds_event_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: event_time, description: "{{ doc('event_time') }}"}
      - {name: event_type, description: "{{ doc('event_type') }}"}
      - {name: click_id, description: "{{ doc('click_id') }}"}
      - {name: browser_name, description: "{{ doc('browser') }}"}
      - {name: browser_user_agent, description: "{{ doc('user_agent') }}"}
      - {name: browser_language, description: "{{ doc('browser_language') }}"}
      - {name: purchase_id, description: "{{ doc('purchase_id') }}"}
      - {name: purchase_revenue, description: "{{ doc('purchase_revenue') }}"}
      - {name: product_ids, description: "{{ doc('product_id') }}"}
      - {name: properties, description: "The event's own properties, as the JSON that was sent."}
      - {name: page_url, description: "{{ doc('url') }}"}
      - {name: page_url_path, description: "{{ doc('url_path') }}"}
      - {name: referer_url, description: "{{ doc('referer') }}"}
      - {name: referer_medium, description: "{{ doc('last_traffic_source') }}"}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: utm_content, description: "{{ doc('utm_content') }}"}
      - {name: user_domain_id, description: "{{ doc('client_id') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: os, description: "{{ doc('operating_system') }}"}
      - {name: os_name, description: "{{ doc('operating_system_root') }}"}
      - {name: geo_country, description: "{{ doc('region_country') }}"}
      - {name: geo_region_name, description: "{{ doc('region_city') }}"}
      - {name: ip_address, description: "{{ doc('ip_address') }}"}
      - {name: location_not_found, description: "The event's location has not arrived. It heals when it does."}
      - {name: device_not_found, description: "{{ doc('device_not_found') }}"}
      - {name: geo_not_found, description: "{{ doc('geo_not_found') }}"}
      - {name: click_hash, description: "{{ doc('click_hash') }}"}
      - {name: streamed_at, description: "When the event reached STG through Kafka, which starts its grace as an orphan. NULL for a direct load."}
