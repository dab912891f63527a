models:
  - name: stg_topics
    description: |
      The declared topics. Building this model creates each one's raw table, its Kafka-engine table and the
      materialized view between them. A raw table is the only copy, so no dbt command empties it. Do not select from
      a Kafka table: a read consumes messages that then never reach STG. Grain: one row for each `topic`.

      | Column of a raw table | Holds |
      |---|---|
      | `raw` | {{ doc('raw') }} |
      | `ingest_ts` | {{ doc('ingest_ts') }} |
      | `batch_id` | {{ doc('batch_id') }} |
      | `delivery_id` | {{ doc('delivery_id') }} |
      | `kafka_topic` | {{ doc('kafka_topic') }} |
      | `kafka_partition` | {{ doc('kafka_partition') }} |
      | `kafka_offset` | {{ doc('kafka_offset') }} |
      | `load_id` | {{ doc('load_id') }} |
      | `file` | {{ doc('file') }} |
      | `line` | {{ doc('line') }} |
      | `timezone` | {{ doc('timezone') }} |
    columns:
      - {name: topic, description: "The topic's default name. The var `topics` may rename it."}
      - {name: raw_table, description: "The table of this database that keeps its messages."}
      - {name: ods_table, description: "The table of `ods` that types them."}
      - {name: event_source, description: "The contract's `source` that the topic feeds. Empty for orders."}
      - {name: is_on, description: "False if the var `sources` leaves that source out."}
