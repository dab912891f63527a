models:
  - name: dm_top_pages_daily
    description: >
      Each day's page views by path. Views whose location has not arrived are under NULL. Grain: one row for each
      `event_date` × `url_path`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - unique_key:
          name: dm_top_pages_daily_grain
          arguments: {columns: [event_date, url_path], day: event_date}
      - same_total:
          name: top_pages_have_every_pageview
          arguments:
            total: sum(pageviews)
            to: ref('dds_event_daily')
            to_total: sum(pageviews)
            by: event_date
            daily: true
      - equals_rebuild:
          name: dm_top_pages_daily_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: url_path, description: "{{ doc('url_path') }}"}
      - {name: pageviews, description: "{{ doc('pageviews') }}"}
      - {name: visitors, description: "{{ doc('visitors') }}"}
