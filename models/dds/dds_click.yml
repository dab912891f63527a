models:
  - name: dds_click
    description: >
      Every click that a device or a geo message has named. A missing half is NULL and marked. Grain: one row for
      each `click_id`.
    data_tests:
      - unique_key:
          name: dds_click_grain
          arguments: {columns: [click_id], day: received_date, across_days: true}
      - equals_rebuild:
          name: dds_click_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: click_id, description: "{{ doc('click_id') }}"}
      - {name: user_domain_id, description: "{{ doc('client_id') }}"}
      - {name: user_custom_id, description: "{{ doc('user_custom_id') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: device_is_mobile, description: "{{ doc('device_is_mobile') }}"}
      - {name: os, description: "{{ doc('operating_system') }}"}
      - {name: os_name, description: "{{ doc('operating_system_root') }}"}
      - {name: os_timezone, description: "{{ doc('os_timezone') }}"}
      - {name: geo_latitude, description: "{{ doc('geo_latitude') }}"}
      - {name: geo_longitude, description: "{{ doc('geo_longitude') }}"}
      - {name: geo_country, description: "{{ doc('region_country') }}"}
      - {name: geo_timezone, description: "{{ doc('geo_timezone') }}"}
      - {name: geo_region_name, description: "{{ doc('region_city') }}"}
      - {name: ip_address, description: "{{ doc('ip_address') }}"}
      - {name: device_not_found, description: "{{ doc('device_not_found') }}"}
      - {name: geo_not_found, description: "{{ doc('geo_not_found') }}"}
      - {name: received_date, description: "{{ doc('received_date') }}"}
      - {name: click_hash, description: "{{ doc('click_hash') }}"}
