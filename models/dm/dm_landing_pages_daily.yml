models:
  - name: dm_landing_pages_daily
    description: >
      Where sessions begin, and what becomes of them. Grain: one row for each `session_date` × `site` × `entry_page` ×
      `channel`.
    config:
      meta: {owner: marketing}
    data_tests:
      - unique_key:
          name: dm_landing_pages_daily_grain
          arguments: {columns: [session_date, site, entry_page, channel], day: session_date}
      - same_total:
          name: landing_pages_have_every_session
          arguments:
            total: "sum(sessions)"
            to: ref('dds_session')
            to_total: "count()"
            by: session_date
            to_by: session_date
      - equals_rebuild:
          name: dm_landing_pages_daily_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: session_date, description: "{{ doc('session_date') }}"}
      - {name: site, description: "{{ doc('site') }}"}
      - {name: entry_page, description: "{{ doc('entry_page') }}"}
      - {name: channel, description: "{{ doc('channel') }}"}
      - {name: sessions, description: "{{ doc('sessions') }}"}
      - {name: bounces, description: "Sessions with one page view at most, and no cart or purchase."}
      - {name: first_sessions, description: "Sessions that are their cookie's first."}
      - {name: buying_sessions, description: "Sessions with a purchase event."}
