models:
  - name: dm_user_funnel_daily
    description: >
      The funnel of the seed `funnel_steps` across sessions and devices. A person is a known user, else a cookie.
      Grain: one row for each `first_step_date` × `step`.
    config:
      meta: {owner: marketing}
    data_tests:
      - unique_key:
          name: dm_user_funnel_daily_grain
          arguments: {columns: [first_step_date, step]}
      - same_total:
          name: user_funnel_has_every_day_with_a_first_step
          arguments:
            total: "countIf(step = 1)"
            to: ref('dds_cookie_funnel')
            to_total: "uniqExact(first_step_date)"
            by: first_step_date
            to_by: first_step_date
    columns:
      - {name: first_step_date, description: "The day of the first step. A person who makes it on two days counts on both."}
      - {name: step, description: "The step's place, from 1."}
      - {name: step_name, description: "The step's name."}
      - {name: people, description: "People who made the steps up to this one in order, within `funnel_window_days` of a first step on that day."}
