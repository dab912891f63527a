models:
  - name: dds_events_gate_v
    description: >
      The events gate. While it has a row, the marts that read events keep their last good state, however they are
      invoked. DDS, `dm.events_enriched_v` and the quality tables go on, so you can see what went wrong. Grain: one
      row for each `cause` × `way_back`.
    data_tests:
      - gate_is_open: {name: events_gate_is_open, arguments: {gate: events}}
      - gate_is_open: {name: orphan_gate, arguments: {gate: events, cause: orphans}}
      - gate_is_open: {name: every_delivery_is_accounted_for, arguments: {gate: events, cause: unaccounted}}
      - gate_is_open: {name: ods_holds_the_winning_deliveries, arguments: {gate: events, cause: wrong winners}}
      - gate_is_open: {name: dds_event_matches_ods, arguments: {gate: events, cause: dds.event differs}}
    columns: &report
      - {name: gate, description: "`events` or `money`."}
      - &cause {name: cause, description: "What is wrong."}
      - {name: days, description: "The days on which it is."}
      - {name: affected_rows, description: "How many rows are at fault."}
      - &way_back {name: way_back, description: "What opens the gate again."}
      - {name: message, description: "All of this, as dbt, the summary, Dagster and the dashboard say it."}

  - name: dds_money_gate_v
    description: >
      The money gate. While it has a row, the marts of paid revenue keep their last good state, however they are
      invoked. Grain: one row for each `cause` × `way_back`.
    data_tests:
      - gate_is_open: {name: money_gate_is_open, arguments: {gate: money}}
    columns: *report

  - name: dm_closed_gates
    description: >
      Why marts were held at the last build. It is empty while both gates are open. Grain: one row for each `gate` ×
      `cause` × `way_back`.
    columns: *report

  - name: dds_event_faults_v
    description: >
      All that closes the events gate, with a branch for each cause. Grain: one row for each finding.
    columns: &faults
      - *cause
      - &day {name: day, description: "The day of the fault."}
      - &rows {name: bad_rows, description: "How many of the day's rows are at fault."}
      - *way_back

  - name: dds_money_faults_v
    description: >
      All that closes the money gate, with a branch for each cause. Grain: one row for each finding.
    columns: *faults

  - name: ods_faults_v
    description: >
      Broken accounting: a processed message that the log lacks or invents, or an ODS table that differs from its
      log. Grain: one row for each finding.
    columns:
      - {name: table_name, description: "{{ doc('table_name') }}"}
      - {name: is_of_events, description: "Whether the table belongs to an event source. The others close the money gate."}
      - *cause
      - *day
      - *rows
      - *way_back

  - name: ods_audit
    description: >
      The days on which an ODS table differs from the winners worked out again from its log. Grain: one row for each
      `day` × `table_name`.
    columns:
      - *day
      - {name: table_name, description: "{{ doc('table_name') }}"}
      - {name: keys_in_log, description: "The keys whose winning delivery the log puts on this day."}
      - {name: keys_in_table, description: "The keys that the table has on this day."}

  - name: dds_event_audit
    description: >
      The rows in which `dds.event` and ODS differ, by id or by the content of the browser event. Grain: one row for
      each differing row of either side.
    columns:
      - &event_date {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: problem, description: "`missing` from `dds.event`, or `extra` in it."}

  - name: dds_orphan_audit
    description: >
      Each day's tracker events, and those whose click has not arrived. Grain: one row for each `event_date`.
    columns:
      - *event_date
      - &events {name: events, description: "The day's tracker events."}
      - &orphan_events {name: orphan_events, description: "{{ doc('orphan_events') }}"}
      - {name: streamed_times, description: "When each orphan that came through Kafka reached STG."}
      - &some_event_ids {name: some_event_ids, description: "Up to 20 of the orphans."}

  - name: dds_orphans_v
    description: >
      Each day's orphans against `max_orphan_share`. Grain: one row for each `event_date`.
    columns:
      - *event_date
      - *events
      - *orphan_events
      - {name: orphan_share, description: "Orphans as a share of the day's tracker events."}
      - {name: waiting, description: "The orphans that came through Kafka less than `orphan_grace_seconds` ago."}
      - {name: is_accepted, description: "Whether the seed `accepted_orphan_days` lists the day."}
      - {name: is_over_limit, description: "Whether the share is above `max_orphan_share` on a day that is not accepted."}
      - {name: is_red, description: "Whether it is so even without those that wait. Such a day closes the events gate."}
      - *some_event_ids
