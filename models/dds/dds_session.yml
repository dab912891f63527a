models:
  - name: dds_session
    description: >
      One cookie's events with no gap over `session_timeout_minutes` (30). It is not cut at midnight and is dated by
      its start. A late event may join two sessions into one. Grain: one row for each `session_id`.
    data_tests:
      - unique_key:
          name: dds_session_grain
          arguments: {columns: [session_id], day: session_date}
      - references:
          name: dds_session_has_a_first_part
          arguments:
            column_name: client_id
            to: ref('dds_session_part')
            field: client_id
            day: session_date
            to_day: event_date
      - same_total:
          name: sessions_hold_every_event_with_a_client
          arguments:
            total: sum(events)
            to: ref('dds_event_daily')
            to_total: sum(events - events_without_client)
      - equals_rebuild:
          name: dds_session_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: session_id, description: "{{ doc('session_id') }}"}
      - {name: source, description: "{{ doc('source') }}"}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: session_date, description: "{{ doc('session_date') }}"}
      - {name: session_start, description: "{{ doc('session_start') }}"}
      - {name: session_end, description: "{{ doc('session_end') }}"}
      - {name: duration_seconds, description: "{{ doc('duration_seconds') }}"}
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
      - {name: funnel_depth, description: "{{ doc('funnel_depth') }}"}
      - {name: site, description: "The site of its first event."}

unit_tests:
  - name: sessions_cross_midnight
    description: >
      Parts within the timeout of each other are one session, over any number of days, dated by its start. A funnel step
      counts only after the earlier ones.
    model: dds_session
    overrides:
      vars: {session_timeout_minutes: 30}
    given:
      - input: ref('dds_session_part')
        format: csv
        rows: |
          client_id,event_date,part_start,part_end,events,channel,step_trail
          joined,2026-02-01,2026-02-01 23:00:00,2026-02-01 23:45:00,3,email,01
          joined,2026-02-02,2026-02-02 00:15:00,2026-02-02 00:20:00,2,direct,2
          apart,2026-02-01,2026-02-01 23:00:00,2026-02-01 23:45:00,3,email,021
          apart,2026-02-02,2026-02-02 00:15:01,2026-02-02 00:20:00,2,direct,2
          tireless,2026-02-01,2026-02-01 12:00:00,2026-02-01 23:59:00,100,direct,0
          tireless,2026-02-02,2026-02-02 00:01:00,2026-02-02 23:59:00,200,email,0
          tireless,2026-02-03,2026-02-03 00:01:00,2026-02-03 09:00:00,50,email,0
    expect:
      format: csv
      rows: |
        client_id,session_date,events,channel,funnel_depth
        joined,2026-02-01,5,email,3
        apart,2026-02-01,3,email,2
        apart,2026-02-02,2,direct,0
        tireless,2026-02-01,350,direct,1
