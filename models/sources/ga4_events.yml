sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
    tables:
      - name: ga4_raw
        description: Every message of the topic `ga4_events`, as received. One row of the BigQuery export each.
        config:
          meta:
            topic: ga4_events
            table: ga4_event
            events: {source: ga4, model: dds_ga4_event_v}
            key: event_key
            time: event_timestamp
            version: is_daily
            needs_zone: true
            required: {event_name: bad_event_name}
            unset: (not set)
            # Their order is not fixed.
            not_content: [properties, products]
            person:
              user: user_id
              cookie: user_pseudo_id
              order: [ecommerce.transaction_id, '/"transaction_id"\s*,\s*"value"\s*:[^}]*?_value"\s*:\s*"?([^n",}\s][^",}]*)/']
            fields:
              event_timestamp: microseconds
              event_name: label
              stream_id: id
              user_pseudo_id: id
              user_id: id
              batch_page_id: UInt64
              batch_ordering_id: UInt32
              batch_event_index: UInt32
              manual_source: label
              manual_medium: label
              manual_campaign: label
              manual_content: label
              manual_term: text
              gclid: text
              dclid: text
              app_id: label
              hostname: label
              browser: label
              browser_version: label
              device_category: label
              mobile_model: label
              os: label
              os_version: label
              language: label
              country: label
              city: label
              event_key: id
              is_daily: flag
              page_location: text
              page_referrer: text
              page_title: text
              order_id: id
              revenue: money
              currency: label
              products: products
              properties: map
            paths:
              manual_source: collected_traffic_source.manual_source
              manual_medium: collected_traffic_source.manual_medium
              manual_campaign: collected_traffic_source.manual_campaign_name
              manual_content: collected_traffic_source.manual_content
              manual_term: collected_traffic_source.manual_term
              gclid: collected_traffic_source.gclid
              dclid: collected_traffic_source.dclid
              app_id: app_info.id
              hostname: device.web_info.hostname
              browser: device.web_info.browser
              browser_version: device.web_info.browser_version
              device_category: device.category
              mobile_model: device.mobile_model_name
              os: device.operating_system
              os_version: device.operating_system_version
              language: device.language
              country: geo.country
              city: geo.city
            computed: [
              event_key, is_daily, page_location, page_referrer, page_title, order_id, revenue, currency, products,
              properties,
            ]
            files:
              - as_sent: true
                fields: {event_params: json, ecommerce: json, items: json}
                json: [event_params, ecommerce, items, device, geo, app_info, "*traffic_source"]

models:
  - name: ods_ga4_event
    description: >
      GA4's events, typed. Grain: one row for each `event_key` in `ods.ga4_event_v`; the table holds repeats
      until it merges.
    columns:
      - {name: event_timestamp, description: "{{ doc('event_timestamp') }}"}
      - {name: event_name, description: "{{ doc('event_name') }}"}
      - {name: stream_id, description: "The web or app stream."}
      - {name: user_pseudo_id, description: "{{ doc('client_id') }}"}
      - {name: user_id, description: "{{ doc('login_id') }}"}
      - {name: batch_page_id, description: "The page load, in the order of a visit."}
      - {name: batch_ordering_id, description: "The request, in the order of a page."}
      - {name: batch_event_index, description: "The event, in the order of a request."}
      - {name: manual_source, description: "{{ doc('utm_source') }}"}
      - {name: manual_medium, description: "{{ doc('utm_medium') }}"}
      - {name: manual_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: manual_content, description: "{{ doc('utm_content') }}"}
      - {name: manual_term, description: "{{ doc('utm_term') }}"}
      - {name: gclid, description: "The click id of Google Ads."}
      - {name: dclid, description: "The click id of Display & Video 360."}
      - {name: app_id, description: "The app's id."}
      - {name: hostname, description: "The page's host."}
      - {name: browser, description: "{{ doc('browser') }}"}
      - {name: browser_version, description: "The browser's version."}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: mobile_model, description: "{{ doc('mobile_phone_model') }}"}
      - {name: os, description: "{{ doc('operating_system_root') }}"}
      - {name: os_version, description: "{{ doc('operating_system') }}"}
      - {name: language, description: "{{ doc('browser_language') }}"}
      - {name: country, description: "The country's name."}
      - {name: city, description: "{{ doc('region_city') }}"}
      - {name: event_key, description: "The MD5 of what identifies the event, which docs/sources/ga4.md lists."}
      - {name: is_daily, description: "Whether the row is from a daily table rather than an intraday one."}
      - {name: page_location, description: "{{ doc('url') }}"}
      - {name: page_referrer, description: "{{ doc('referer') }}"}
      - {name: page_title, description: "{{ doc('title') }}"}
      - {name: order_id, description: "The order that the event names."}
      - {name: revenue, description: "The amount that the event declares for its order."}
      - {name: currency, description: "The currency that the event names."}
      - {name: products, description: "The id, name, category, price and quantity of each product that the event names."}
      - {name: properties, description: "{{ doc('properties') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: precedence, description: "{{ doc('precedence') }}"}

  - name: dds_ga4_event_v
    description: >
      GA4's events in the contract's words, before any rule. Grain: one row for each `event_id`.
    columns:
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: login_id, description: "{{ doc('login_id') }}"}
      - {name: event_time, description: "{{ doc('event_time') }}"}
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: sequence, description: "Orders the events of one timestamp."}
      - {name: event_type, description: "The source's word for the event, which the seed `event_types` translates."}
      - {name: event_name, description: "{{ doc('event_name') }}"}
      - {name: properties, description: "{{ doc('properties') }}"}
      - {name: url, description: "{{ doc('url') }}"}
      - {name: url_path, description: "The screen or path of an event that has no URL."}
      - {name: referer, description: "{{ doc('referer') }}"}
      - {name: title, description: "{{ doc('title') }}"}
      - {name: site, description: "The app's id or the host, for an event that has no URL."}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: utm_content, description: "{{ doc('utm_content') }}"}
      - {name: utm_term, description: "{{ doc('utm_term') }}"}
      - {name: click_id_name, description: "The name of the ad's click id, where a field holds one."}
      - {name: browser, description: "{{ doc('browser') }}"}
      - {name: browser_major_version, description: "{{ doc('browser_major_version') }}"}
      - {name: browser_language, description: "{{ doc('browser_language') }}"}
      - {name: operating_system, description: "{{ doc('operating_system') }}"}
      - {name: operating_system_root, description: "{{ doc('operating_system_root') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: mobile_phone_model, description: "{{ doc('mobile_phone_model') }}"}
      - {name: region_country, description: "{{ doc('region_country') }}"}
      - {name: region_city, description: "{{ doc('region_city') }}"}
      - {name: purchase_id, description: "{{ doc('purchase_id') }}"}
      - {name: purchase_revenue, description: "{{ doc('purchase_revenue') }}"}
      - {name: purchase_currency, description: "{{ doc('purchase_currency') }}"}
      - {name: product_id, description: "{{ doc('product_id') }}"}
      - {name: product_name, description: "{{ doc('product_name') }}"}
      - {name: product_category, description: "{{ doc('product_category') }}"}
      - {name: product_price, description: "{{ doc('product_price') }}"}
      - {name: product_quantity, description: "{{ doc('product_quantity') }}"}
