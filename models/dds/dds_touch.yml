models:
  - name: dds_touch
    description: >
      Each arrival: a session's first event, and each later one that brings other tags, another click id or another
      outside referrer. Grain: one row for each `session_id` × `touch_number`.
    data_tests:
      - same_total:
          name: every_session_has_a_first_touch
          arguments:
            total: countIf(touch_number = 1)
            to: ref('dds_session')
            to_total: count()
            by: session_date
            daily: true
      - equals_rebuild:
          name: dds_touch_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: session_id, description: "{{ doc('session_id') }}"}
      - {name: touch_number, description: "The touch's place in its session, from 1."}
      - {name: source, description: "{{ doc('source') }}"}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: session_date, description: "{{ doc('session_date') }}"}
      - {name: session_end, description: "{{ doc('session_end') }}"}
      - {name: event_id, description: "The id of the event that arrives."}
      - {name: touch_time, description: "The time of the arrival."}
      - {name: channel, description: "{{ doc('channel') }}"}
      - {name: utm_source, description: "The arrival's `utm_source` tag."}
      - {name: utm_medium, description: "The arrival's `utm_medium` tag."}
      - {name: utm_campaign, description: "The arrival's `utm_campaign` tag."}
      - {name: utm_content, description: "The arrival's `utm_content` tag."}
      - {name: click_id_name, description: "{{ doc('click_id_name') }}"}
      - {name: outside_referer, description: "{{ doc('outside_referer') }}"}
      - {name: site, description: "{{ doc('site') }}"}
      - {name: url_path, description: "{{ doc('url_path') }}"}
      - {name: carts, description: "The `add_to_cart` events from this touch until the session's next."}
      - {name: purchases, description: "The `purchase` events from this touch until the session's next."}
      - {name: declared_revenue, description: "{{ doc('declared_revenue') }}"}
