models:
  - name: dm_retention_cohorts
    description: >
      How many of the cookies first seen on a day came back so many days later. An age at which none did has no row.
      Grain: one row for each `cohort_date` × `age_days`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - unique_key:
          name: dm_retention_cohorts_grain
          arguments: {columns: [cohort_date, age_days]}
      - same_total:
          name: retention_cohorts_have_every_visitor_day
          arguments:
            total: sum(visitors)
            to: ref('dm_user_daily_metrics')
            to_total: count()
            by: cohort_date + age_days
            to_by: event_date
    columns:
      - {name: cohort_date, description: "The day on which the cookies were first seen."}
      - {name: age_days, description: "Days since then."}
      - {name: visitors, description: "The cohort's cookies that were active at this age."}
      - {name: cohort_size, description: "The cohort's cookies."}
      - {name: retention, description: "`visitors` as a share of `cohort_size`."}
