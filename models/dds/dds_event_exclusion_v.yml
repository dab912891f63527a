models:
  - name: dds_event_exclusion_v
    description: >
      The third step of the rules: whether each event counts. Grain: one row for each `source` × `event_id`.
    # The other columns pass through.
    columns:
      - {name: excluded_as, description: "{{ doc('excluded_as') }}"}
