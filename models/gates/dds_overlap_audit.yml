models:
  - name: dds_overlap_audit
    description: >
      The days on which two sources declare most of the same orders, and so track the same visits. Grain: one row for
      each `event_date` × `sources`.
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: sources, description: The two sources.}
      - {name: shared_orders, description: How many orders both declare.}
