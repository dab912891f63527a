sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
    tables:
      - name: segment_raw
        description: Every message of the topic `segment_events`, as received. One call of the Segment spec each.
        config:
          meta:
            topic: segment_events
            table: segment_event
            events: {source: segment, model: dds_segment_event_v}
            key: messageId
            time: event_timestamp
            received_at: receivedAt
            needs_zone: true
            # A retry gets new times.
            not_content: [timestamp, sentAt, receivedAt]
            person:
              user: userId
              cookie: anonymousId
              order: [properties.order_id, properties.orderId]
              time: coalesce({timestamp}, {originalTimestamp} + ifNull({receivedAt} - {sentAt}, 0), {receivedAt})
            fields:
              messageId: id
              anonymousId: id
              userId: id
              type: word
              event: label
              name: text
              timestamp: utc_time
              originalTimestamp: utc_time
              sentAt: utc_time
              receivedAt: utc_time
              request_ip: text
              campaign_source: label
              campaign_medium: label
              campaign_name: label
              campaign_content: label
              campaign_term: text
              userAgent: label
              ip: text
              locale: label
              app_namespace: label
              app_name: label
              os_name: label
              os_version: label
              device_type: word
              device_model: label
              screen_width: UInt16
              screen_height: UInt16
              location_country: label
              location_city: label
              geo_country: label
              geo_city: label
              url: text
              path: text
              referrer: text
              title: text
              order_id: id
              revenue: money
              currency: label
              products: products
              properties: map
            paths:
              campaign_source: context.campaign.source
              campaign_medium: context.campaign.medium
              campaign_name: context.campaign.name
              campaign_content: context.campaign.content
              campaign_term: context.campaign.term
              userAgent: context.userAgent
              ip: context.ip
              locale: context.locale
              app_namespace: context.app.namespace
              app_name: context.app.name
              os_name: context.os.name
              os_version: context.os.version
              device_type: context.device.type
              device_model: context.device.model
              screen_width: context.screen.width
              screen_height: context.screen.height
              location_country: context.location.country
              location_city: context.location.city
              geo_country: context.geo.country.code
              geo_city: context.geo.city.name
            computed: [
              url, path, referrer, title, order_id, revenue, currency, products, properties,
            ]
            files:
              - as_sent: true
                needs: [messageId, [timestamp, originalTimestamp, receivedAt]]
                batch: batch
                json: [context, properties, traits]

models:
  - name: ods_segment_event
    description: >
      Segment's calls, typed. Grain: one row for each `messageId` in `ods.segment_event_v`; the table holds repeats
      until it merges.
    columns:
      - {name: messageId, description: "{{ doc('event_id') }}"}
      - {name: anonymousId, description: "{{ doc('client_id') }}"}
      - {name: userId, description: "{{ doc('login_id') }}"}
      - {name: type, description: "`page`, `track`, `identify` and so on."}
      - {name: event, description: "A `track` call's name."}
      - {name: name, description: "A page's or a screen's name."}
      - {name: timestamp, description: "The time as sent."}
      - {name: originalTimestamp, description: "The time by the device's clock."}
      - {name: sentAt, description: "When the device sent the call, by its own clock."}
      - {name: receivedAt, description: "When the collector got it."}
      - {name: request_ip, description: "The sender's address, as RudderStack notes it."}
      - {name: campaign_source, description: "{{ doc('utm_source') }}"}
      - {name: campaign_medium, description: "{{ doc('utm_medium') }}"}
      - {name: campaign_name, description: "{{ doc('utm_campaign') }}"}
      - {name: campaign_content, description: "{{ doc('utm_content') }}"}
      - {name: campaign_term, description: "{{ doc('utm_term') }}"}
      - {name: userAgent, description: "{{ doc('user_agent') }}"}
      - {name: ip, description: "{{ doc('ip_address') }}"}
      - {name: locale, description: "{{ doc('browser_language') }}"}
      - {name: app_namespace, description: "The app's id."}
      - {name: app_name, description: "The app's name."}
      - {name: os_name, description: "{{ doc('operating_system_root') }}"}
      - {name: os_version, description: "The system's version."}
      - {name: device_type, description: "`ios`, `android` and so on, in an app."}
      - {name: device_model, description: "{{ doc('mobile_phone_model') }}"}
      - {name: screen_width, description: "{{ doc('screen_width') }}"}
      - {name: screen_height, description: "{{ doc('screen_height') }}"}
      - {name: location_country, description: "{{ doc('region_country') }}"}
      - {name: location_city, description: "{{ doc('region_city') }}"}
      - {name: geo_country, description: "The country, as Jitsu notes it."}
      - {name: geo_city, description: "The city, as Jitsu notes it."}
      - {name: url, description: "{{ doc('url') }}"}
      - {name: path, description: "The page's path."}
      - {name: referrer, description: "{{ doc('referer') }}"}
      - {name: title, description: "{{ doc('title') }}"}
      - {name: order_id, description: "The order that the event names."}
      - {name: revenue, description: "The amount that the event declares for its order."}
      - {name: currency, description: "The currency that the event names."}
      - {name: products, description: "The id, name, category, price and quantity of each product that the event names."}
      - {name: properties, description: "{{ doc('properties') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: event_timestamp, description: "`timestamp`, else `originalTimestamp` corrected for the device's clock."}
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: precedence, description: "{{ doc('precedence') }}"}

  - name: dds_segment_event_v
    description: >
      Segment's calls in the contract's words, before any rule. Grain: one row for each `event_id`.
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
      - {name: user_agent, description: "{{ doc('user_agent') }}"}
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
