# What the charts read. Each dataset is a SELECT, the columns to group by, and named aggregates.
# The date filter applies to a dataset that has a column `day`. A metric's `format` is d3's, `,d` by default.

traffic:
  sql: select event_date as day, events, pageviews, sessions, visitors from dm.daily_traffic
  columns: {day: Date}
  metrics:
    Events: {sql: sum(events)}
    Page views: {sql: sum(pageviews)}
    Sessions: {sql: sum(sessions)}
    Visitors: {sql: max(visitors)}  # Only by day: a visitor of two days is not two visitors.

visitors:
  sql: select event_date as day, client_id from dm.user_daily_metrics
  columns: {day: Date}
  metrics:
    Visitors: {sql: uniqExact(client_id)}

hours:
  # Superset draws every time as UTC, so it is given the reporting zone's wall clock under that name.
  sql: |
    select day, toDateTime(day, 'UTC') + toIntervalHour(hour_of_day) as hour, events
    from (
        select event_date as day, countResample(0, 24, 1)(toHour(event_time)) as by_hour
        from dds.event_v
        group by day
    )
    array join by_hour as events, range(24) as hour_of_day
  columns: {day: Date, hour: DateTime}
  metrics:
    Events: {sql: sum(events)}

segments:
  sql: |
    select
        event_date as day,
        ifNull(device_category, 'unknown') as Device,
        ifNull(region_country, 'unknown') as Country,
        events
    from dm.traffic_segments_daily
  columns: {day: Date, Device: String, Country: String}
  metrics:
    Events: {sql: sum(events)}

pages:
  sql: select event_date as day, ifNull(url_path, 'unknown') as Page, pageviews from dm.top_pages_daily
  columns: {day: Date, Page: String}
  metrics:
    Page views: {sql: sum(pageviews)}

funnel:
  sql: |
    select
        session_date as day,
        channel as Channel,
        concat(toString(step), '. ', step_name) as Step,
        sessions,
        if(step = 1, sessions, 0) as entered,
        if(step = (select max(step) from dm.funnel_daily), sessions, 0) as completed
    from dm.funnel_daily
  columns: {day: Date, Channel: String, Step: String}
  metrics:
    Sessions: {sql: sum(sessions)}
    Entered: {sql: sum(entered)}
    Completed: {sql: sum(completed)}
    Conversion: {sql: "sum(completed) / nullIf(sum(entered), 0)", format: .2%}

attribution:
  sql: select order_date as day, model, channel as Channel, revenue from dm.attribution_daily
  columns: {day: Date, Channel: String}
  metrics:
    First touch: {sql: "sumIf(revenue, model = 'first_touch')", format: ",.2f"}
    Last non-direct: {sql: "sumIf(revenue, model = 'last_non_direct')", format: ",.2f"}
    Linear: {sql: "sumIf(revenue, model = 'linear')", format: ",.2f"}

campaigns:
  sql: |
    select
        event_date as day,
        concat(ifNull(utm_source, '(none)'), ' / ', ifNull(utm_medium, '(none)')) as Source,
        ifNull(utm_campaign, '(none)') as Campaign,
        sessions, purchases, declared_revenue, paid_orders, paid_revenue
    from dm.utm_effectiveness
  columns: {day: Date, Source: String, Campaign: String}
  metrics:
    Sessions: {sql: sum(sessions)}
    Purchases: {sql: sum(purchases)}
    Declared by the tracker: {sql: sum(declared_revenue), format: ",.2f"}
    Paid revenue: {sql: sum(paid_revenue), format: ",.2f"}
    Paid orders: {sql: sum(paid_orders)}
    Average order: {sql: "toFloat64(sum(paid_revenue)) / nullIf(sum(paid_orders), 0)", format: ",.2f"}

retention:
  # A cohort counts at every age that it has reached, also when nobody came back.
  sql: |
    select cohorts.cohort_date as day, cohorts.age as Age, cohorts.cohort_size as size, returns.visitors as returned
    from (
        select
            cohort_date,
            cohort_size,
            arrayJoin(range(1, 15)) as age
        from dm.retention_cohorts
        where age_days = 0 and cohort_date + age <= (select max(cohort_date + age_days) from dm.retention_cohorts)
    ) as cohorts
    left join dm.retention_cohorts as returns
        on cohorts.cohort_date = returns.cohort_date and cohorts.age = returns.age_days
  columns: {day: Date, Age: UInt8}
  metrics:
    Came back: {sql: "sum(ifNull(returned, 0)) / sum(size)", format: .1%}

revenue:
  sql: select order_date as day, category as Category, units, revenue from dm.revenue_daily
  columns: {day: Date, Category: String}
  metrics:
    Paid revenue: {sql: sum(revenue), format: ",.2f"}
    Units: {sql: sum(units)}

orders:
  sql: select order_date as day, mismatch_class as Class, declared_revenue, items_total from dm.purchase_vs_orders
  columns: {day: Date, Class: String}
  metrics:
    Orders: {sql: count()}
    Tracker: {sql: "sum(ifNull(declared_revenue, 0))", format: ",.2f"}
    Backend: {sql: "sum(ifNull(items_total, 0))", format: ",.2f"}
    Tracked:
      sql: >-
        countIf(declared_revenue is not null and Class != 'awaiting_order')
        / nullIf(countIf(Class != 'awaiting_order'), 0)
      format: .1%

buyers:
  sql: |
    select
        rfm_segment as Segment,
        concat('R', toString(r_score)) as Recency,
        concat('F', toString(f_score)) as Frequency,
        total_amount
    from dm.rfm_user_metrics
  columns: {Segment: String, Recency: String, Frequency: String}
  metrics:
    Buyers: {sql: count()}
    Paid revenue: {sql: sum(total_amount), format: ",.2f"}

checks:
  sql: select check_date as day, layer, check_name, check_value from dm.dq_summary
  columns: {day: Date}
  metrics:
    Deliveries: {sql: "sumIf(check_value, layer = 'stg' and check_name = 'total_rows')"}
    Rejected: {sql: "sumIf(check_value, check_name = 'rejected_rows')"}
    Orphans: {sql: "sumIf(check_value, check_name = 'orphan_events')"}

errors:
  sql: select error_date as day, error_code as Reason, rejected_rows from dm.dq_errors_daily
  columns: {day: Date, Reason: String}
  metrics:
    Rejected: {sql: sum(rejected_rows)}

days:
  sql: |
    select event_date as day, toString(event_date) as Date, status as Status, events, repeats, late_events, max_lag_seconds
    from dm.day_status
  columns: {day: Date, Date: String, Status: String}
  metrics:
    Events: {sql: sum(events)}
    Repeats: {sql: sum(repeats)}
    Late events: {sql: sum(late_events)}
    Longest lag (h): {sql: max(max_lag_seconds) / 3600, format: ",.1f"}

gates:
  sql: |
    select message as State, affected_rows from dm.closed_gates
    union all
    select 'Both gates are open, so every mart is as fresh as the last build.', 0 from dm.closed_gates having count() = 0
  columns: {State: String}
  metrics:
    Rows at fault: {sql: sum(affected_rows)}

runs:
  sql: |
    select
        concat(formatDateTime(started_at, '%F %T'), ' ', command, if(is_full_refresh, ' (full)', '')) as Run,
        node_name as Model,
        node_type,
        status,
        duration_seconds,
        dateDiff('millisecond', started_at, finished_at) / 1000 as run_seconds
    from dm.pipeline_runs
  columns: {Run: String, Model: String}
  metrics:
    Duration (s): {sql: max(run_seconds), format: ",.1f"}
    Failed: {sql: "countIf(status in ('error', 'fail'))"}
    Skipped: {sql: "countIf(status = 'skipped')"}
    Mean (s): {sql: "avgIfOrNull(duration_seconds, status != 'skipped')", format: ",.2f"}
    Longest (s): {sql: max(duration_seconds), format: ",.2f"}
