sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
    tables:
      - name: browser_raw
        description: Every message of the topic `browser_events`, as received. One message for each action in the browser.
        config:
          meta:
            topic: browser_events
            table: browser_event
            events: {source: tracker, model: dds_tracker_event_v}
            key: event_id
            time: event_timestamp
            version: version
            required: {version: bad_version}
            defaults: {version: 1}
            person: {event: event_id, click: click_id, order: purchase_id}
            fields:
              event_id: uuid
              event_timestamp: time
              version: UInt64
              event_type: label
              click_id: uuid
              browser_name: label
              browser_user_agent: label
              browser_language: label
              purchase_id: id[]
              purchase_revenue: money[]
              product_ids: text[]
              properties: json
