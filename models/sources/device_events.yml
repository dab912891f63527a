sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
    tables:
      - name: device_raw
        description: Every message of the topic `device_events`, as received. The device and the cookie of each click.
        config:
          meta:
            topic: device_events
            table: device_by_click
            part_of: tracker
            key: click_id
            person: {click: click_id, cookie: user_domain_id, user: user_custom_id}
            fields:
              click_id: uuid
              user_domain_id: uuid
              user_custom_id: id
              device_type: label
              device_is_mobile: flag
              os: label
              os_name: label
              os_timezone: label
