models:
  - name: dm_rfm_user_metrics
    description: >
      Each paying user's recency, frequency and money, scored from 1 to 5 by fifths of the buyers, or by the seed
      `rfm_thresholds`. Grain: one row for each `user_id`.
    config:
      meta: {owner: finance}
    data_tests:
      - unique_key:
          name: dm_rfm_user_metrics_grain
          arguments: {columns: [user_id]}
      - references:
          name: rfm_users_have_orders
          arguments:
            column_name: user_id
            to: ref('dds_order')
            field: user_id
    columns:
      - {name: user_id, description: "The backend's id of the user."}
      - {name: last_order_date, description: "The day of the last paid order."}
      - {name: recency_days, description: "Days from then to `calculation_date`."}
      - {name: order_count, description: "Paid orders."}
      - {name: total_amount, description: "Their paid revenue."}
      - {name: r_score, description: "The score for recency."}
      - {name: f_score, description: "The score for the number of orders."}
      - {name: m_score, description: "The score for the amount."}
      - {name: rfm_segment, description: "{{ doc('rfm_segment') }}"}
      - {name: calculation_date, description: "{{ doc('calculation_date') }}"}

unit_tests:
  - name: rfm_bounds_are_inclusive
    description: A user on a bound gets its score, and one just past it the next. Unpaid and later orders do not count.
    model: dm_rfm_user_metrics
    overrides:
      macros: {behind_the_gate: ""}
      vars: {rfm_as_of: "2026-03-31"}
    given:
      - input: ref('rfm_thresholds')
        format: csv
        rows: |
          score,max_recency_days,min_order_count,min_total_amount
          5,7,3,500
          2,30,2,100
      - input: ref('dds_order')
        format: csv
        rows: |
          user_id,status,order_date,paid_revenue
          on_top,paid,2026-03-24,498.00
          on_top,paid,2026-01-01,1.00
          on_top,paid,2026-01-01,1.00
          below_top,paid,2026-03-23,498.99
          below_top,paid,2026-01-01,1.00
          below_top,refunded,2026-03-31,900.00
          below_all,paid,2026-02-28,99.99
          below_all,paid,2026-04-01,900.00
          ,paid,2026-03-31,900.00
    expect:
      format: csv
      rows: |
        user_id,recency_days,rfm_segment
        on_top,7,R5F5M5
        below_top,8,R2F2M2
        below_all,31,R1F1M1
