models:
  - name: ods_hit
    description: >
      Metrica's hits, cancelled ones included, typed. A ReplacingMergeTree that holds repeats until it merges, so
      read `ods.hit_v`. The same pass logs every delivery in `ods.hit_deliveries`.
    columns:
      - {name: WatchID, description: "{{ doc('WatchID') }}"}
      - {name: ClientID, description: "{{ doc('client_id') }}"}
      - {name: UTCEventTime, description: "{{ doc('event_timestamp') }}"}
      - {name: HitVersion, description: "{{ doc('HitVersion') }}"}
      - {name: Sign, description: "{{ doc('Sign') }}"}
      - {name: EventType, description: "{{ doc('event_type') }}"}
      - {name: VisitID, description: "{{ doc('VisitID') }}"}
      - {name: CounterID, description: "{{ doc('counter_id') }}"}
      - {name: ClientTimeZone, description: "{{ doc('client_timezone') }}"}
      - {name: URL, description: "{{ doc('url') }}"}
      - {name: Referer, description: "{{ doc('referer') }}"}
      - {name: Title, description: "{{ doc('title') }}"}
      - {name: UTMSource, description: "{{ doc('utm_source') }}"}
      - {name: UTMMedium, description: "{{ doc('utm_medium') }}"}
      - {name: UTMCampaign, description: "{{ doc('utm_campaign') }}"}
      - {name: UTMContent, description: "{{ doc('utm_content') }}"}
      - {name: UTMTerm, description: "{{ doc('utm_term') }}"}
      - {name: LastTrafficSource, description: "{{ doc('last_traffic_source') }}"}
      - {name: HasGCLID, description: "{{ doc('has_gclid') }}"}
      - {name: YCLID, description: "{{ doc('yclid') }}"}
      - {name: Browser, description: "{{ doc('browser') }}"}
      - {name: BrowserMajorVersion, description: "{{ doc('browser_major_version') }}"}
      - {name: BrowserLanguage, description: "{{ doc('browser_language') }}"}
      - {name: OperatingSystem, description: "{{ doc('operating_system') }}"}
      - {name: OperatingSystemRoot, description: "{{ doc('operating_system_root') }}"}
      - {name: DeviceCategory, description: "{{ doc('DeviceCategory') }}"}
      - {name: MobilePhoneModel, description: "{{ doc('mobile_phone_model') }}"}
      - {name: ScreenWidth, description: "{{ doc('screen_width') }}"}
      - {name: ScreenHeight, description: "{{ doc('screen_height') }}"}
      - {name: IPAddress, description: "{{ doc('ip_address') }}"}
      - {name: RegionCountry, description: "{{ doc('region_country') }}"}
      - {name: RegionCity, description: "{{ doc('region_city') }}"}
      - {name: RegionCountryID, description: "{{ doc('region_country_id') }}"}
      - {name: RegionCityID, description: "{{ doc('region_city_id') }}"}
      - {name: GoalsReached, description: "{{ doc('goals_reached') }}"}
      - {name: ParsedParamsKey1, description: "{{ doc('parsed_params_key1') }}"}
      - {name: purchaseID, description: "{{ doc('purchase_id') }}"}
      - {name: purchaseRevenue, description: "{{ doc('purchase_revenue') }}"}
      - {name: purchaseCurrency, description: "{{ doc('purchase_currency') }}"}
      - {name: purchaseCoupon, description: "{{ doc('purchase_coupon') }}"}
      - {name: productID, description: "{{ doc('product_id') }}"}
      - {name: productName, description: "{{ doc('product_name') }}"}
      - {name: productCategory, description: "{{ doc('product_category') }}"}
      - {name: productPrice, description: "{{ doc('product_price') }}"}
      - {name: productQuantity, description: "{{ doc('product_quantity') }}"}
      - {name: productEventType, description: "{{ doc('product_event_type') }}"}
      - {name: ecommerce, description: "{{ doc('ecommerce') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: EventDate, description: "{{ doc('event_date') }}"}
      - {name: precedence, description: "{{ doc('precedence') }}"}

  - name: ods_hit_v
    description: >
      Metrica's hits, cancelled ones included: each key's winning delivery, whole. The highest version wins, then
      the later delivery. Grain: one row for each `WatchID`.
    data_tests:
      - unique_key:
          name: ods_hit_v_grain
          arguments: {columns: [WatchID], day: EventDate}
    columns:
      - {name: WatchID, description: "{{ doc('WatchID') }}"}
      - {name: ClientID, description: "{{ doc('client_id') }}"}
      - {name: UTCEventTime, description: "{{ doc('event_timestamp') }}"}
      - {name: HitVersion, description: "{{ doc('HitVersion') }}"}
      - {name: Sign, description: "{{ doc('Sign') }}"}
      - {name: EventType, description: "{{ doc('event_type') }}"}
      - {name: VisitID, description: "{{ doc('VisitID') }}"}
      - {name: CounterID, description: "{{ doc('counter_id') }}"}
      - {name: ClientTimeZone, description: "{{ doc('client_timezone') }}"}
      - {name: URL, description: "{{ doc('url') }}"}
      - {name: Referer, description: "{{ doc('referer') }}"}
      - {name: Title, description: "{{ doc('title') }}"}
      - {name: UTMSource, description: "{{ doc('utm_source') }}"}
      - {name: UTMMedium, description: "{{ doc('utm_medium') }}"}
      - {name: UTMCampaign, description: "{{ doc('utm_campaign') }}"}
      - {name: UTMContent, description: "{{ doc('utm_content') }}"}
      - {name: UTMTerm, description: "{{ doc('utm_term') }}"}
      - {name: LastTrafficSource, description: "{{ doc('last_traffic_source') }}"}
      - {name: HasGCLID, description: "{{ doc('has_gclid') }}"}
      - {name: YCLID, description: "{{ doc('yclid') }}"}
      - {name: Browser, description: "{{ doc('browser') }}"}
      - {name: BrowserMajorVersion, description: "{{ doc('browser_major_version') }}"}
      - {name: BrowserLanguage, description: "{{ doc('browser_language') }}"}
      - {name: OperatingSystem, description: "{{ doc('operating_system') }}"}
      - {name: OperatingSystemRoot, description: "{{ doc('operating_system_root') }}"}
      - {name: DeviceCategory, description: "{{ doc('DeviceCategory') }}"}
      - {name: MobilePhoneModel, description: "{{ doc('mobile_phone_model') }}"}
      - {name: ScreenWidth, description: "{{ doc('screen_width') }}"}
      - {name: ScreenHeight, description: "{{ doc('screen_height') }}"}
      - {name: IPAddress, description: "{{ doc('ip_address') }}"}
      - {name: RegionCountry, description: "{{ doc('region_country') }}"}
      - {name: RegionCity, description: "{{ doc('region_city') }}"}
      - {name: RegionCountryID, description: "{{ doc('region_country_id') }}"}
      - {name: RegionCityID, description: "{{ doc('region_city_id') }}"}
      - {name: GoalsReached, description: "{{ doc('goals_reached') }}"}
      - {name: ParsedParamsKey1, description: "{{ doc('parsed_params_key1') }}"}
      - {name: purchaseID, description: "{{ doc('purchase_id') }}"}
      - {name: purchaseRevenue, description: "{{ doc('purchase_revenue') }}"}
      - {name: purchaseCurrency, description: "{{ doc('purchase_currency') }}"}
      - {name: purchaseCoupon, description: "{{ doc('purchase_coupon') }}"}
      - {name: productID, description: "{{ doc('product_id') }}"}
      - {name: productName, description: "{{ doc('product_name') }}"}
      - {name: productCategory, description: "{{ doc('product_category') }}"}
      - {name: productPrice, description: "{{ doc('product_price') }}"}
      - {name: productQuantity, description: "{{ doc('product_quantity') }}"}
      - {name: productEventType, description: "{{ doc('product_event_type') }}"}
      - {name: ecommerce, description: "{{ doc('ecommerce') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: EventDate, description: "{{ doc('event_date') }}"}

  - name: ods_hit_errors
    description: >
      Messages that could not enter `ods.hit`, with the reason, the text and the origin. Grain: one row for each
      `batch_id` × `delivery_id`.
    columns:
      - {name: error_date, description: "{{ doc('error_date') }}"}
      - {name: error, description: "{{ doc('error') }}"}
      - {name: raw, description: "{{ doc('raw') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: kafka_topic, description: "{{ doc('kafka_topic') }}"}
      - {name: kafka_partition, description: "{{ doc('kafka_partition') }}"}
      - {name: kafka_offset, description: "{{ doc('kafka_offset') }}"}
      - {name: load_id, description: "{{ doc('load_id') }}"}
      - {name: file, description: "{{ doc('file') }}"}
      - {name: line, description: "{{ doc('line') }}"}
      - {name: batch_id, description: "{{ doc('batch_id') }}"}
      - {name: delivery_id, description: "{{ doc('delivery_id') }}"}
