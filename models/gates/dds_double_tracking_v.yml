models:
  - name: dds_double_tracking_v
    description: >
      What closes the events gate when two sources track the same visits. Grain: one row for each `day` × pair of
      sources.
    columns:
      - {name: cause, description: Which two sources.}
      - {name: day, description: "{{ doc('event_date') }}"}
      - {name: bad_rows, description: How many orders both declare.}
      - {name: way_back, description: "The lines to add to the seed `source_periods`."}
