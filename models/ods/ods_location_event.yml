models:
  - name: ods_location_event
    description: >
      The page and the tags of each tracker event, typed. A ReplacingMergeTree that holds repeats until it merges,
      so read `ods.location_event_v`. The same pass logs every delivery in `ods.location_event_deliveries`.
    columns:
      - {name: event_id, description: "{{ doc('event_id') }}"}
      - {name: page_url, description: "{{ doc('url') }}"}
      - {name: page_url_path, description: "{{ doc('url_path') }}"}
      - {name: referer_url, description: "{{ doc('referer') }}"}
      - {name: referer_medium, description: "{{ doc('last_traffic_source') }}"}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: utm_content, description: "{{ doc('utm_content') }}"}
      - {name: parse_errors, description: "{{ doc('parse_errors') }}"}
      - {name: received_at, description: "{{ doc('received_at') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: received_date, description: "{{ doc('received_date') }}"}
      - {name: precedence, description: "{{ doc('precedence') }}"}
