models:
  - name: dds_session_part
    description: >
      Sessions cut at midnight: the step that lets one day be built from that day alone. Read `dds.session` instead.
      Grain: one row for each `source` × `client_id` × `part_start`.
    data_tests:
      - unique_key:
          name: dds_session_part_grain
          arguments: {columns: [source, client_id, part_start], day: event_date}
      - equals_rebuild:
          name: dds_session_part_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: source, description: "{{ doc('source') }}"}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: part_start, description: "The time of the part's first event."}
      - {name: part_end, description: "The time of the part's last event."}
      - {name: events, description: "{{ doc('events') }}"}
      - {name: pageviews, description: "{{ doc('pageviews') }}"}
      - {name: carts, description: "{{ doc('carts') }}"}
      - {name: purchases, description: "{{ doc('purchases') }}"}
      - {name: declared_revenue, description: "{{ doc('declared_revenue') }}"}
      - {name: entry_page, description: "{{ doc('entry_page') }}"}
      - {name: exit_page, description: "{{ doc('exit_page') }}"}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: utm_content, description: "{{ doc('utm_content') }}"}
      - {name: channel, description: "{{ doc('channel') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: region_country, description: "{{ doc('region_country') }}"}
      - {name: step_trail, description: "The funnel steps made, in order of time, one digit each, from 0."}
      - {name: site, description: "The site of its first event."}
      - {name: step_times, description: "Each event that made a step: its microsecond × 256, plus a bit for each step.", codec: ZSTD(1)}

unit_tests:
  - name: sessions_and_steps_within_a_day
    description: >
      A gap of 30:00 continues a session and 30:01 starts one. The first event decides the channel. An event without a
      cookie makes no session, and nor does an excluded one.
    model: dds_session_part
    overrides:
      vars: {session_timeout_minutes: 30}
    given:
      - input: ref('dds_classified_event')
        format: csv
        rows: |
          client_id,event_date,event_time,event_type,url_path,channel,excluded_as
          a,2026-03-01,2026-03-01 10:00:00,pageview,/,direct,
          a,2026-03-01,2026-03-01 10:30:00,add_to_cart,/product/1,email,
          a,2026-03-01,2026-03-01 11:00:01,pageview,/product/1,paid_search,
          b,2026-03-01,2026-03-01 10:00:00,product_view,/tee,social,
          c,2026-03-01,2026-03-01 10:00:00,pageview,/,direct,bot
          ,2026-03-01,2026-03-01 10:00:00,pageview,/,direct,
      - input: ref('funnel_steps')
        format: csv
        rows: |
          step,event_type,url_path
          1,pageview,
          2,pageview,/product/%
          2,product_view,
          3,add_to_cart,
    expect:
      format: csv
      rows: |
        client_id,events,channel,entry_page,exit_page,step_trail
        a,2,direct,/,/product/1,02
        a,1,paid_search,/product/1,/product/1,01
        b,1,social,/tee,/tee,1
