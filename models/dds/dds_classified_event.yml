models:
  - name: dds_classified_event
    description: >
      Every source's events with the rules applied, stored so that each rule is worked out once. Read `dds.event_v` or
      `dds.excluded_event_v` instead. Grain: one row for each `source` × `event_id`.
    data_tests:
      - equals_rebuild:
          name: dds_classified_event_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: source, description: "{{ doc('source') }}"}
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: click_id, description: "{{ doc('click_id') }}"}
      - {name: event_time, description: "{{ doc('event_time') }}"}
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: url, description: "{{ doc('url') }}"}
      - {name: referer, description: "{{ doc('referer') }}"}
      - {name: title, description: "{{ doc('title') }}"}
      - {name: last_traffic_source, description: "{{ doc('last_traffic_source') }}"}
      - {name: has_gclid, description: "{{ doc('has_gclid') }}"}
      - {name: yclid, description: "{{ doc('yclid') }}"}
      - {name: counter_id, description: "{{ doc('counter_id') }}"}
      - {name: client_timezone, description: "{{ doc('client_timezone') }}"}
      - {name: browser_language, description: "{{ doc('browser_language') }}"}
      - {name: mobile_phone_model, description: "{{ doc('mobile_phone_model') }}"}
      - {name: screen_width, description: "{{ doc('screen_width') }}"}
      - {name: screen_height, description: "{{ doc('screen_height') }}"}
      - {name: ip_address, description: "{{ doc('ip_address') }}"}
      - {name: region_country, description: "{{ doc('region_country') }}"}
      - {name: region_city, description: "{{ doc('region_city') }}"}
      - {name: region_country_id, description: "{{ doc('region_country_id') }}"}
      - {name: region_city_id, description: "{{ doc('region_city_id') }}"}
      - {name: goals_reached, description: "{{ doc('goals_reached') }}"}
      - {name: parsed_params_key1, description: "{{ doc('parsed_params_key1') }}"}
      - {name: product_id, description: "{{ doc('product_id') }}"}
      - {name: product_name, description: "{{ doc('product_name') }}"}
      - {name: product_category, description: "{{ doc('product_category') }}"}
      - {name: product_price, description: "{{ doc('product_price') }}"}
      - {name: product_quantity, description: "{{ doc('product_quantity') }}"}
      - {name: product_event_type, description: "{{ doc('product_event_type') }}"}
      - {name: event_name, description: "{{ doc('event_name') }}"}
      - {name: properties, description: "{{ doc('properties') }}"}
      - {name: user_agent, description: "{{ doc('user_agent') }}"}
      - {name: sequence, description: "{{ doc('sequence') }}"}
      - {name: site, description: "{{ doc('site') }}"}
      - {name: url_path, description: "{{ doc('url_path') }}"}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: utm_content, description: "{{ doc('utm_content') }}"}
      - {name: utm_term, description: "{{ doc('utm_term') }}"}
      - {name: outside_referer, description: "{{ doc('outside_referer') }}"}
      - {name: click_id_name, description: "{{ doc('click_id_name') }}"}
      - {name: click_id_hash, description: "{{ doc('click_id_hash') }}"}
      - {name: arrival_rank, description: "{{ doc('arrival_rank') }}"}
      - {name: channel, description: "{{ doc('channel') }}"}
      - {name: excluded_as, description: "{{ doc('excluded_as') }}"}
      - {name: purchase_id, description: "{{ doc('purchase_id') }}"}
      - {name: purchase_revenue, description: "{{ doc('purchase_revenue') }}"}
      - {name: purchase_currency, description: "{{ doc('purchase_currency') }}"}
      - {name: purchase_coupon, description: "{{ doc('purchase_coupon') }}"}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: login_id, description: "{{ doc('login_id') }}"}
      - {name: event_type, description: "{{ doc('event_type') }}"}
      - {name: browser, description: "{{ doc('browser') }}"}
      - {name: browser_major_version, description: "{{ doc('browser_major_version') }}"}
      - {name: operating_system, description: "{{ doc('operating_system') }}"}
      - {name: operating_system_root, description: "{{ doc('operating_system_root') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
