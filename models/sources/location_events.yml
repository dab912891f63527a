sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
    tables:
      - name: location_raw
        description: Every message of the topic `location_events`, as received. The page and the tags of each action.
        config:
          meta:
            topic: location_events
            table: location_event
            part_of: tracker
            key: event_id
            person: {event: event_id}
            fields:
              event_id: uuid
              page_url: text
              page_url_path: label
              referer_url: text
              referer_medium: label
              utm_source: label
              utm_medium: label
              utm_campaign: label
              utm_content: label
