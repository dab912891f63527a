sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
    tables:
      - name: snowplow_raw
        description: Every message of the topic `snowplow_events`, as received. Snowplow's enriched events.
        config:
          meta:
            topic: snowplow_events
            table: snowplow_event
            events: {source: snowplow, model: dds_snowplow_event_v}
            key: event_id
            time: event_tstamp
            received_at: collector_tstamp
            needs_zone: true
            rejects: {bad_json: has_broken_json}
            # A retry gets new times.
            not_content: [collector_tstamp, event_tstamp]
            # An app's cookie and an order's id are in entities, whose JSON may be held as text.
            person:
              user: user_id
              cookie: [domain_userid, '/client_session[^}]*?"(?:userId|user_id)\\*"\s*:\s*\\*"([^"\\]+)/']
              order: [tr_orderid, '/ecommerce.transaction[^}]*?"transaction_id\\*"\s*:\s*\\*"?([^"\\,}]+)/']
              time: coalesce({derived_tstamp}, {collector_tstamp})
            fields:
              event_id: id
              user_id: id
              collector_tstamp: utc_time
              dvce_created_tstamp: utc_time
              app_id: label
              platform: label
              event: label
              event_name: label
              mkt_source: label
              mkt_medium: label
              mkt_campaign: label
              mkt_content: label
              mkt_network: label
              useragent: label
              br_family: label
              br_lang: label
              os_name: label
              os_family: label
              dvce_type: label
              geo_country: label
              geo_city: label
              se_action: label
              page_url: text
              page_title: text
              page_referrer: text
              mkt_term: text
              user_ipaddress: text
              dvce_screenwidth: UInt16
              dvce_screenheight: UInt16
              event_tstamp: utc_time
              cookie: id
              phone_os: label
              phone_model: label
              screen_name: text
              is_robot: flag
              has_broken_json: flag
              order_id: id
              revenue: money
              currency: label
              products: products
              properties: map
            computed: [
              event_tstamp, cookie, phone_os, phone_model, screen_name, is_robot, has_broken_json, order_id, revenue,
              currency, products, properties,
            ]
            tsv: [
              app_id, platform, etl_tstamp, collector_tstamp, dvce_created_tstamp, event, event_id, txn_id,
              name_tracker, v_tracker, v_collector, v_etl, user_id, user_ipaddress, user_fingerprint, domain_userid,
              domain_sessionidx, network_userid, geo_country, geo_region, geo_city, geo_zipcode, geo_latitude,
              geo_longitude, geo_region_name, ip_isp, ip_organization, ip_domain, ip_netspeed, page_url, page_title,
              page_referrer, page_urlscheme, page_urlhost, page_urlport, page_urlpath, page_urlquery,
              page_urlfragment, refr_urlscheme, refr_urlhost, refr_urlport, refr_urlpath, refr_urlquery,
              refr_urlfragment, refr_medium, refr_source, refr_term, mkt_medium, mkt_source, mkt_term, mkt_content,
              mkt_campaign, contexts, se_category, se_action, se_label, se_property, se_value, unstruct_event,
              tr_orderid, tr_affiliation, tr_total, tr_tax, tr_shipping, tr_city, tr_state, tr_country, ti_orderid,
              ti_sku, ti_name, ti_category, ti_price, ti_quantity, pp_xoffset_min, pp_xoffset_max, pp_yoffset_min,
              pp_yoffset_max, useragent, br_name, br_family, br_version, br_type, br_renderengine, br_lang,
              br_features_pdf, br_features_flash, br_features_java, br_features_director, br_features_quicktime,
              br_features_realplayer, br_features_windowsmedia, br_features_gears, br_features_silverlight,
              br_cookies, br_colordepth, br_viewwidth, br_viewheight, os_name, os_family, os_manufacturer,
              os_timezone, dvce_type, dvce_ismobile, dvce_screenwidth, dvce_screenheight, doc_charset, doc_width,
              doc_height, tr_currency, tr_total_base, tr_tax_base, tr_shipping_base, ti_currency, ti_price_base,
              base_currency, geo_timezone, mkt_clickid, mkt_network, etl_tags, dvce_sent_tstamp, refr_domain_userid,
              refr_device_tstamp, derived_contexts, domain_sessionid, derived_tstamp, event_vendor, event_name,
              event_format, event_version, event_fingerprint, true_tstamp,
            ]
            files:
              - as_sent: true
                needs: [event_id, [collector_tstamp, derived_tstamp]]
                fields: {derived_tstamp: utc_time}
                json: ["contexts_*", "unstruct_event_*"]

models:
  - name: ods_snowplow_event
    description: >
      Snowplow's events, typed. Grain: one row for each `event_id` in `ods.snowplow_event_v`; the table holds repeats
      until it merges.
    columns:
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: user_id, description: "{{ doc('login_id') }}"}
      - {name: collector_tstamp, description: "When the collector got the event."}
      - {name: dvce_created_tstamp, description: "When the device made it, by its own clock."}
      - {name: app_id, description: "The site or app."}
      - {name: platform, description: "`web`, `mob`, `srv` and so on."}
      - {name: event, description: "`page_view`, `struct`, `unstruct` and so on."}
      - {name: event_name, description: "The name of the event's schema."}
      - {name: mkt_source, description: "{{ doc('utm_source') }}"}
      - {name: mkt_medium, description: "{{ doc('utm_medium') }}"}
      - {name: mkt_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: mkt_content, description: "{{ doc('utm_content') }}"}
      - {name: mkt_network, description: "The ad network whose click id the URL has."}
      - {name: useragent, description: "{{ doc('user_agent') }}"}
      - {name: br_family, description: "{{ doc('browser') }}"}
      - {name: br_lang, description: "{{ doc('browser_language') }}"}
      - {name: os_name, description: "{{ doc('operating_system') }}"}
      - {name: os_family, description: "{{ doc('operating_system_root') }}"}
      - {name: dvce_type, description: "{{ doc('device_type') }}"}
      - {name: geo_country, description: "{{ doc('region_country') }}"}
      - {name: geo_city, description: "{{ doc('region_city') }}"}
      - {name: se_action, description: "A structured event's action."}
      - {name: page_url, description: "{{ doc('url') }}"}
      - {name: page_title, description: "{{ doc('title') }}"}
      - {name: page_referrer, description: "{{ doc('referer') }}"}
      - {name: mkt_term, description: "{{ doc('utm_term') }}"}
      - {name: user_ipaddress, description: "{{ doc('ip_address') }}"}
      - {name: dvce_screenwidth, description: "{{ doc('screen_width') }}"}
      - {name: dvce_screenheight, description: "{{ doc('screen_height') }}"}
      - {name: event_tstamp, description: "`derived_tstamp`, else `collector_tstamp`."}
      - {name: cookie, description: "`domain_userid`, else the mobile session's `userId`."}
      - {name: phone_os, description: "The mobile entity's `osType`."}
      - {name: phone_model, description: "{{ doc('mobile_phone_model') }}"}
      - {name: screen_name, description: "The app's screen."}
      - {name: is_robot, description: "Whether the IAB or YAUAA enrichment saw a robot."}
      - {name: has_broken_json, description: "Always false here: a line whose entities are not JSON is rejected."}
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

  - name: dds_snowplow_event_v
    description: >
      Snowplow's events in the contract's words, before any rule. Grain: one row for each `event_id`.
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
      - {name: user_agent, description: "{{ doc('user_agent') }}"}
      - {name: is_bot, description: "Whether the source itself saw a bot."}
      - {name: browser, description: "{{ doc('browser') }}"}
      - {name: browser_language, description: "{{ doc('browser_language') }}"}
      - {name: operating_system, description: "{{ doc('operating_system') }}"}
      - {name: operating_system_root, description: "{{ doc('operating_system_root') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: mobile_phone_model, description: "{{ doc('mobile_phone_model') }}"}
      - {name: screen_width, description: "{{ doc('screen_width') }}"}
      - {name: screen_height, description: "{{ doc('screen_height') }}"}
      - {name: ip_address, description: "{{ doc('ip_address') }}"}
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
