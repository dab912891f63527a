models:
  - name: meta_topic
    description: >
      One row for each life of a Kafka topic that this warehouse has read. A new id under an old name means that
      the topic was deleted and created again, and `clickstream` then reads it from its start.
    columns:
      - name: name
        description: The topic's name on the broker.
      - name: topic_id
        description: The id that the broker gave the topic when it was created.
      - name: seen_at
        description: When that id was first seen.
