sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
    tables:
      - name: geo_raw
        description: Every message of the topic `geo_events`, as received. The place of each click.
        config:
          meta:
            topic: geo_events
            table: geo_by_click
            part_of: tracker
            key: click_id
            person: {click: click_id}
            fields:
              click_id: uuid
              geo_latitude: degrees
              geo_longitude: degrees
              geo_country: label
              geo_timezone: label
              geo_region_name: label
              ip_address: text
