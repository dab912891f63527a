snapshots:
  - name: order_status
    description: Each status and total that a build has seen an order in. A full refresh keeps it.
    columns:
      - {name: order_id, description: "{{ doc('order_id') }}"}
      - {name: user_id, description: "{{ doc('user_id') }}"}
      - {name: status, description: "{{ doc('status') }}"}
      - {name: total, description: "{{ doc('total') }}"}
      - {name: updated_at, description: "{{ doc('updated_at') }}"}
      - {name: dbt_scd_id, description: "{{ doc('dbt_scd_id') }}"}
      - {name: dbt_updated_at, description: "{{ doc('dbt_updated_at') }}"}
      - {name: dbt_valid_from, description: "{{ doc('dbt_valid_from') }}"}
      - {name: dbt_valid_to, description: "{{ doc('dbt_valid_to') }}"}

  - name: rfm_segment
    description: Each RFM segment that a build has seen a user in. A user with no paid order left has no current row.
    columns:
      - {name: user_id, description: "{{ doc('user_id') }}"}
      - {name: rfm_segment, description: "{{ doc('rfm_segment') }}"}
      - {name: calculation_date, description: "{{ doc('calculation_date') }}"}
      - {name: dbt_scd_id, description: "{{ doc('dbt_scd_id') }}"}
      - {name: dbt_updated_at, description: "{{ doc('dbt_updated_at') }}"}
      - {name: dbt_valid_from, description: "{{ doc('dbt_valid_from') }}"}
      - {name: dbt_valid_to, description: "{{ doc('dbt_valid_to') }}"}
