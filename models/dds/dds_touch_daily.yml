models:
  - name: dds_touch_daily
    description: >
      `dds.touch` counted by day and tags, so that the marts of campaigns need not read every touch. Grain: one row for
      each `session_date` × `touch_date` × `channel` × `utm_source` × `utm_medium` × `utm_campaign`.
    data_tests:
      - equals_rebuild:
          name: dds_touch_daily_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: session_date, description: "{{ doc('session_date') }}"}
      - {name: touch_date, description: "The day of the arrival, which is later if the session has passed midnight."}
      - {name: channel, description: "{{ doc('channel') }}"}
      - {name: utm_source, description: "The arrival's `utm_source` tag."}
      - {name: utm_medium, description: "The arrival's `utm_medium` tag."}
      - {name: utm_campaign, description: "The arrival's `utm_campaign` tag."}
      - {name: sessions, description: "The touches that start a session."}
      - {name: touches, description: "All the touches."}
      - {name: carts, description: "Their `add_to_cart` events."}
      - {name: purchases, description: "Their `purchase` events."}
      - {name: declared_revenue, description: "{{ doc('declared_revenue') }}"}
