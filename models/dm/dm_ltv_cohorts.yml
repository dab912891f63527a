models:
  - name: dm_ltv_cohorts
    description: >
      What customers bring in, month by month after their first paid order. It sums to paid revenue. An age without
      orders has no row. Grain: one row for each `cohort_month` × `channel` × `age_months`.
    config:
      meta: {owner: marketing}
    data_tests:
      - unique_key:
          name: dm_ltv_cohorts_grain
          arguments: {columns: [cohort_month, channel, age_months]}
      - same_total:
          name: cohorts_sum_to_paid_revenue
          arguments:
            total: "sum(revenue)"
            to: ref('dds_order')
            to_total: "sum(paid_revenue)"
            by: addMonths(cohort_month, age_months)
            to_by: toStartOfMonth(order_date)
    columns:
      - {name: cohort_month, description: "The month of the first paid order."}
      - {name: channel, description: "That order's channel by first touch. `guest` holds the orders without a user, which make no customer."}
      - {name: age_months, description: "Calendar months since then."}
      - {name: cohort_size, description: "The cohort's customers."}
      - {name: customers, description: "Those who ordered at this age."}
      - {name: orders, description: "Their paid orders."}
      - {name: revenue, description: "Their paid revenue."}
