models:
  - name: dds_tracker_event_v
    description: >
      The tracker's events in the contract's words, before any rule. Grain: one row for each `event_id`.
    columns:
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: click_id, description: "{{ doc('click_id') }}"}
      - {name: event_time, description: "{{ doc('event_time') }}"}
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: event_type, description: "The source's word for the event, which the seed `event_types` translates."}
      - {name: url, description: "{{ doc('url') }}"}
      - {name: url_path, description: "The screen or the path, for an event with no URL."}
      - {name: referer, description: "{{ doc('referer') }}"}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: utm_content, description: "{{ doc('utm_content') }}"}
      - {name: last_traffic_source, description: "{{ doc('last_traffic_source') }}"}
      - {name: browser, description: "{{ doc('browser') }}"}
      - {name: browser_language, description: "{{ doc('browser_language') }}"}
      - {name: operating_system, description: "{{ doc('operating_system') }}"}
      - {name: operating_system_root, description: "{{ doc('operating_system_root') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: ip_address, description: "{{ doc('ip_address') }}"}
      - {name: region_country, description: "{{ doc('region_country') }}"}
      - {name: region_city, description: "{{ doc('region_city') }}"}
      - {name: purchase_id, description: "{{ doc('purchase_id') }}"}
      - {name: purchase_revenue, description: "{{ doc('purchase_revenue') }}"}
      - {name: product_id, description: "{{ doc('product_id') }}"}
      - {name: event_name, description: "{{ doc('event_name') }}"}
      - {name: user_agent, description: "{{ doc('user_agent') }}"}
      - {name: properties, description: "{{ doc('properties') }}"}
