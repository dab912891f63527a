models:
  - name: dm_user_daily_metrics
    description: >
      What each visitor did on each day. It holds cookies, not users: join `dds.identity_map` for those. Grain: one
      row for each `event_date` × `client_id`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - unique_key:
          name: dm_user_daily_metrics_grain
          arguments: {columns: [event_date, client_id], day: event_date}
      - same_total:
          name: user_daily_metrics_has_every_event
          arguments:
            total: sum(events)
            to: ref('dds_event_daily')
            to_total: sum(events - events_without_client)
            by: event_date
            daily: true
      - equals_rebuild:
          name: dm_user_daily_metrics_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: sessions, description: "{{ doc('sessions') }}"}
      - {name: events, description: "{{ doc('events') }}"}
      - {name: pageviews, description: "{{ doc('pageviews') }}"}
      - {name: carts, description: "{{ doc('carts') }}"}
      - {name: purchases, description: "{{ doc('purchases') }}"}
      - {name: declared_revenue, description: "{{ doc('declared_revenue') }}"}
