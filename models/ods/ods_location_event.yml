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

  - name: ods_location_event_v
    description: >
      The page and the tags of each tracker event: each key's winning delivery, whole. The highest version wins,
      then the later delivery. Grain: one row for each `event_id`.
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

  - name: ods_location_event_errors
    description: >
      Messages that could not enter `ods.location_event`, with the reason, the text and the origin. Grain: one row
      for each `batch_id` × `delivery_id`.
    columns:
      - {name: error_date, description: "{{ doc('error_date') }}"}
      - {name: error, description: "{{ doc('error') }}"}
      - {name: raw, description: "{{ doc('raw') }}"}
      - {name: ingest_ts, description: "{{ doc('ingest_ts') }}"}
      - {name: kafka_topic, description: "{{ doc('kafka_topic') }}"}
      - {name: kafka_partition, description: "{{ doc('kafka_partition') }}"}
      - {name: kafka_offset, description: "{{ doc('kafka_offset') }}"}
      - {name: load_id, description: "{{ doc('load_id') }}"}
      - {name: file, description: "{{ doc('file') }}"}
      - {name: line, description: "{{ doc('line') }}"}
      - {name: batch_id, description: "{{ doc('batch_id') }}"}
      - {name: delivery_id, description: "{{ doc('delivery_id') }}"}
