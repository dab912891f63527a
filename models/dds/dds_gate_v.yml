models:
  - name: dds_gate_v
    description: >
      The gate. Business marts depend on this view, so they keep their last good state while one of its tests fails.
      DDS, `dm.events_enriched_v` and the quality tables do not, so you can see what went wrong. Grain: one row for
      each `event_date`.
    data_tests:
      - no_orphans:
          name: orphan_gate
          arguments:
            events: ref('dds_event')
            clicks: ref('dds_click')
            accepted: ref('accepted_orphan_days')
          config:
            fail_calc: countIf(is_red)
      - no_orphans:
          name: orphans_in_grace
          arguments:
            events: ref('dds_event')
            clicks: ref('dds_click')
            accepted: ref('accepted_orphan_days')
          config:
            fail_calc: countIf(not is_red)
            severity: warn
      - same_rows:
          name: dds_event_matches_ods
          arguments:
            lower: ref('ods_browser_event_v')
            upper: ref('dds_event')
            day: event_date
            columns:
              event_id: event_id
              event_timestamp: event_time
              event_type: event_type
              click_id: click_id
              browser_name: browser_name
              purchase_id: purchase_id
              purchase_revenue: purchase_revenue
              product_ids: product_ids
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: events, description: "The day's tracker events."}
      - {name: orphan_events, description: "{{ doc('orphan_events') }}"}
      - {name: orphan_share, description: "Orphans as a share of the day's tracker events."}
      - {name: is_accepted, description: "Whether the seed `accepted_orphan_days` lists the day."}
      - {name: is_over_limit, description: "Whether the share is above `max_orphan_share` on a day that is not accepted. Streamed orphans close the gate only after their grace."}
