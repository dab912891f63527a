models:
  - name: dm_page_transitions_daily
    description: >
      From which page to which visitors go within a session. A transition has the day and site of the page that it
      leads to, and an exit those of the last page. Grain: one row for each `event_date` × `site` × `from_path` ×
      `to_path`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - unique_key:
          name: dm_page_transitions_daily_grain
          arguments: {columns: [event_date, site, from_path, to_path], day: event_date}
      - same_total:
          name: transitions_lead_to_every_page_view
          arguments:
            total: "sumIf(transitions, to_path is not null)"
            to: ref('dds_session')
            to_total: "sum(pageviews)"
      - equals_rebuild:
          name: dm_page_transitions_daily_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: site, description: "{{ doc('site') }}"}
      - {name: from_path, description: "The page before. NULL for an entry."}
      - {name: to_path, description: "The page after. NULL for an exit."}
      - {name: transitions, description: "How often it happened."}
