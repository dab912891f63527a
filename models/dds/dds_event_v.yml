models:
  - name: dds_event_v
    config:
      contract: {enforced: true}
    columns:
      - name: source
        data_type: "LowCardinality(String)"
      - name: event_id
        data_type: "String"
      - name: client_id
        data_type: "Nullable(String)"
      - name: click_id
        data_type: "Nullable(String)"
      - name: event_time
        data_type: "DateTime64(6, '{{ var('timezone', env_var('CLICKSTREAM_TIMEZONE', '')) or 'Europe/Samara' }}')"
      - name: event_date
        data_type: "Date"
      - name: event_type
        data_type: "LowCardinality(Nullable(String))"
      - name: url
        data_type: "Nullable(String)"
      - name: url_path
        data_type: "Nullable(String)"
      - name: referer
        data_type: "Nullable(String)"
      - name: title
        data_type: "Nullable(String)"
      - name: utm_source
        data_type: "LowCardinality(Nullable(String))"
      - name: utm_medium
        data_type: "LowCardinality(Nullable(String))"
      - name: utm_campaign
        data_type: "LowCardinality(Nullable(String))"
      - name: utm_content
        data_type: "LowCardinality(Nullable(String))"
      - name: utm_term
        data_type: "Nullable(String)"
      - name: last_traffic_source
        data_type: "LowCardinality(Nullable(String))"
      - name: has_gclid
        data_type: "Nullable(Bool)"
      - name: yclid
        data_type: "Nullable(String)"
      - name: counter_id
        data_type: "Nullable(UInt32)"
      - name: client_timezone
        data_type: "Nullable(Int16)"
      - name: browser
        data_type: "LowCardinality(Nullable(String))"
      - name: browser_major_version
        data_type: "Nullable(UInt16)"
      - name: browser_language
        data_type: "LowCardinality(Nullable(String))"
      - name: operating_system
        data_type: "LowCardinality(Nullable(String))"
      - name: operating_system_root
        data_type: "LowCardinality(Nullable(String))"
      - name: device_category
        data_type: "LowCardinality(Nullable(String))"
      - name: mobile_phone_model
        data_type: "LowCardinality(Nullable(String))"
      - name: screen_width
        data_type: "Nullable(UInt16)"
      - name: screen_height
        data_type: "Nullable(UInt16)"
      - name: ip_address
        data_type: "Nullable(String)"
      - name: region_country
        data_type: "LowCardinality(Nullable(String))"
      - name: region_city
        data_type: "LowCardinality(Nullable(String))"
      - name: region_country_id
        data_type: "Nullable(UInt32)"
      - name: region_city_id
        data_type: "Nullable(UInt32)"
      - name: goals_reached
        data_type: "Array(Nullable(UInt64))"
      - name: parsed_params_key1
        data_type: "Array(String)"
      - name: purchase_id
        data_type: "Array(Nullable(String))"
      - name: purchase_revenue
        data_type: "Array(Nullable(Decimal(18, 2)))"
      - name: purchase_currency
        data_type: "Array(String)"
      - name: purchase_coupon
        data_type: "Array(String)"
      - name: product_id
        data_type: "Array(String)"
      - name: product_name
        data_type: "Array(String)"
      - name: product_category
        data_type: "Array(String)"
      - name: product_price
        data_type: "Array(Nullable(Decimal(18, 2)))"
      - name: product_quantity
        data_type: "Array(Nullable(UInt32))"
      - name: product_event_type
        data_type: "Array(String)"
