models:
  - name: dds_unknown_money_v
    description: >
      What closes the money gate: orders whose status word or exchange rate no seed knows. Grain: one row for each
      `day` × `way_back`.
    columns:
      - {name: cause, description: "What is unknown."}
      - {name: day, description: "{{ doc('order_date') }}"}
      - {name: bad_rows, description: "How many orders."}
      - {name: way_back, description: "The line to add, and to which seed."}
