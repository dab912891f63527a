models:
  - name: dds_event_channel_v
    description: >
      The second step of the rules: the channel that each event would give if it were an arrival. Grain: one row for
      each `source` × `event_id`.
    # The other columns pass through.
    columns:
      - {name: outside_referer, description: "{{ doc('outside_referer') }}"}
      - {name: click_id_name, description: "{{ doc('click_id_name') }}"}
      - {name: click_id_hash, description: "{{ doc('click_id_hash') }}"}
      - {name: arrival_rank, description: "{{ doc('arrival_rank') }}"}
      - {name: channel, description: "{{ doc('channel') }}"}
