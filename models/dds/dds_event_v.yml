models:
  - name: dds_event_v
    description: >
      The event contract: every source's events that count, in one shape and with the rules applied. A filter on
      `event_date` reads only that day. Unknown is NULL. Grain: one row for each `source` × `event_id`.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_key:
          name: dds_event_v_grain
          arguments: {columns: [source, event_id], day: event_date}
    columns:
      - name: source
        data_type: LowCardinality(String)
        description: "{{ doc('source') }}"
      - name: event_id
        data_type: String
        description: "{{ doc('event_id') }}"
      - name: client_id
        data_type: Nullable(String)
        description: "{{ doc('client_id') }}"
      - name: click_id
        data_type: Nullable(String)
        description: "{{ doc('click_id') }}"
      - name: event_time
        data_type: "DateTime64(6, '{{ var('timezone', env_var('CLICKSTREAM_TIMEZONE', '')) or 'Europe/Samara' }}')"
        description: "{{ doc('event_time') }}"
      - name: event_date
        data_type: Date
        description: "{{ doc('event_date') }}"
      - name: event_type
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('event_type') }}"
      - name: url
        data_type: Nullable(String)
        description: "{{ doc('url') }}"
      - name: url_path
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('url_path') }}"
      - name: referer
        data_type: Nullable(String)
        description: "{{ doc('referer') }}"
      - name: title
        data_type: Nullable(String)
        description: "{{ doc('title') }}"
      - name: utm_source
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('utm_source') }}"
      - name: utm_medium
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('utm_medium') }}"
      - name: utm_campaign
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('utm_campaign') }}"
      - name: utm_content
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('utm_content') }}"
      - name: utm_term
        data_type: Nullable(String)
        description: "{{ doc('utm_term') }}"
      - name: last_traffic_source
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('last_traffic_source') }}"
      - name: has_gclid
        data_type: Nullable(Bool)
        description: "{{ doc('has_gclid') }}"
      - name: yclid
        data_type: Nullable(String)
        description: "{{ doc('yclid') }}"
      - name: counter_id
        data_type: Nullable(UInt32)
        description: "{{ doc('counter_id') }}"
      - name: client_timezone
        data_type: Nullable(Int16)
        description: "{{ doc('client_timezone') }}"
      - name: browser
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('browser') }}"
      - name: browser_major_version
        data_type: Nullable(UInt16)
        description: "{{ doc('browser_major_version') }}"
      - name: browser_language
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('browser_language') }}"
      - name: operating_system
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('operating_system') }}"
      - name: operating_system_root
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('operating_system_root') }}"
      - name: device_category
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('device_category') }}"
      - name: mobile_phone_model
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('mobile_phone_model') }}"
      - name: screen_width
        data_type: Nullable(UInt16)
        description: "{{ doc('screen_width') }}"
      - name: screen_height
        data_type: Nullable(UInt16)
        description: "{{ doc('screen_height') }}"
      - name: ip_address
        data_type: Nullable(String)
        description: "{{ doc('ip_address') }}"
      - name: region_country
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('region_country') }}"
      - name: region_city
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('region_city') }}"
      - name: region_country_id
        data_type: Nullable(UInt32)
        description: "{{ doc('region_country_id') }}"
      - name: region_city_id
        data_type: Nullable(UInt32)
        description: "{{ doc('region_city_id') }}"
      - name: goals_reached
        data_type: Array(Nullable(UInt64))
        description: "{{ doc('goals_reached') }}"
      - name: parsed_params_key1
        data_type: Array(String)
        description: "{{ doc('parsed_params_key1') }}"
      - name: purchase_id
        data_type: Array(Nullable(String))
        description: "{{ doc('purchase_id') }}"
      - name: purchase_revenue
        data_type: Array(Nullable(Decimal(18, 2)))
        description: "{{ doc('purchase_revenue') }}"
      - name: purchase_currency
        data_type: Array(String)
        description: "{{ doc('purchase_currency') }}"
      - name: purchase_coupon
        data_type: Array(String)
        description: "{{ doc('purchase_coupon') }}"
      - name: product_id
        data_type: Array(String)
        description: "{{ doc('product_id') }}"
      - name: product_name
        data_type: Array(String)
        description: "{{ doc('product_name') }}"
      - name: product_category
        data_type: Array(String)
        description: "{{ doc('product_category') }}"
      - name: product_price
        data_type: Array(Nullable(Decimal(18, 2)))
        description: "{{ doc('product_price') }}"
      - name: product_quantity
        data_type: Array(Nullable(UInt32))
        description: "{{ doc('product_quantity') }}"
      - name: product_event_type
        data_type: Array(String)
        description: "{{ doc('product_event_type') }}"
      - name: login_id
        data_type: Nullable(String)
        description: "{{ doc('login_id') }}"
      - name: site
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('site') }}"
      - name: event_name
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('event_name') }}"
      - name: properties
        data_type: Map(String, String)
        description: "{{ doc('properties') }}"
      - name: user_agent
        data_type: LowCardinality(Nullable(String))
        description: "{{ doc('user_agent') }}"
