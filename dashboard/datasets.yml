# What the charts read. Each dataset is a SELECT, the columns to group by, and named aggregates.
# The date filter applies to a dataset that has a column `day`. A metric's `format` is d3's, `,d` by default.
# A metric must be right however it is grouped: a ratio divides sums, and a distinct count reads the ids.

traffic:
  sql: |
    select event_date as day, events, pageviews, sessions, null as client_id from dm.daily_traffic
    union all
    select event_date, 0, 0, 0, client_id from dm.user_daily_metrics
  columns: {day: Date}
  metrics:
    Events: {sql: sum(events)}
    Page views: {sql: sum(pageviews)}
    Sessions: {sql: sum(sessions)}
    Visitors: {sql: uniqExact(client_id)}

periods:
  # Distinct counts don't add up, so a group of several periods has none.
  sql: |
    select toString(period) as Period, toString(period_start) as Start, sessions, visitors, new_visitors, known_users
    from dm.period_traffic
  columns: {Period: String, Start: String}
  metrics:
    Sessions: {sql: "if(uniqExact(Period) = 1, sum(sessions), null)"}
    New visitors: {sql: "if(uniqExact(Period) = 1, sum(new_visitors), null)"}
    Visitors: {sql: "if(count() = 1, max(visitors), null)"}
    Known users: {sql: "if(count() = 1, max(known_users), null)"}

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

landings:
  sql: |
    select
        session_date as day, ifNull(site, 'unknown') as Site, ifNull(entry_page, 'unknown') as Page, channel as Channel,
        sessions, bounces, first_sessions, buying_sessions
    from dm.landing_pages_daily
  columns: {day: Date, Site: String, Page: String, Channel: String}
  metrics:
    Sessions: {sql: sum(sessions)}
    Bounce rate: {sql: "sum(bounces) / nullIf(sum(sessions), 0)", format: .1%}
    First visits: {sql: "sum(first_sessions) / nullIf(sum(sessions), 0)", format: .1%}
    Bought: {sql: "sum(buying_sessions) / nullIf(sum(sessions), 0)", format: .2%}

paths:
  sql: |
    select event_date as day, ifNull(site, 'unknown') as Site, from_path as "From", to_path as "To", transitions
    from dm.page_transitions_daily
    where from_path is not null and to_path is not null
  columns: {day: Date, Site: String, From: String, To: String}
  metrics:
    Steps: {sql: sum(transitions)}

exits:
  sql: |
    select event_date as day, ifNull(site, 'unknown') as Site, from_path as Page, to_path, transitions
    from dm.page_transitions_daily
    where from_path is not null
  columns: {day: Date, Site: String, Page: String}
  metrics:
    Exits: {sql: "sumIf(transitions, to_path is null)"}
    Exit rate: {sql: "sumIf(transitions, to_path is null) / nullIf(sum(transitions), 0)", format: .1%}

funnel:
  sql: |
    select
        session_date as day,
        channel as Channel,
        concat(toString(step), '. ', step_name) as Step,
        step,
        sessions,
        if(step = 1, sessions, 0) as entered,
        if(step = (select max(step) from dm.funnel_daily), sessions, 0) as completed
    from dm.funnel_daily
  columns: {day: Date, Channel: String, Step: String}
  metrics:
    Sessions: {sql: "arrayElement(tupleElement(sumMap([step], [sessions]), 2), 1)"}  # At the group's earliest step.
    Entered: {sql: sum(entered)}
    Completed: {sql: sum(completed)}
    Conversion: {sql: "sum(completed) / nullIf(sum(entered), 0)", format: .2%}

people_funnel:
  sql: select first_step_date as day, concat(toString(step), '. ', step_name) as Step, step, people from dm.user_funnel_daily
  columns: {day: Date, Step: String}
  metrics:
    People: {sql: "arrayElement(tupleElement(sumMap([step], [people]), 2), 1)"}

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

spend:
  # An ad is a campaign that has had a cost on any day. Other revenue is no return on ad spend.
  sql: |
    select
        date as day,
        channel as Channel,
        if(
            coalesce(utm_source, utm_medium, utm_campaign) is null,
            concat(channel, ' (no tags)'),
            concatWithSeparator(' / ', ifNull(utm_source, '-'), ifNull(utm_medium, '-'), ifNull(utm_campaign, '-'))
        ) as Campaign,
        sum(cost) over (partition by utm_source, utm_medium, utm_campaign) > 0 as is_ad,
        cost, clicks, touches, orders, new_customers, revenue_first_touch, revenue_last_non_direct, revenue_linear
    from dm.campaign_daily
  columns: {day: Date, Channel: String, Campaign: String}
  metrics:
    Cost: {sql: sum(cost), format: ",.2f"}
    Clicks: {sql: sum(clicks)}
    Touches: {sql: sum(touches)}
    Orders: {sql: sum(orders)}
    New customers: {sql: sum(new_customers)}
    Paid revenue: {sql: sum(revenue_last_non_direct), format: ",.2f"}
    Revenue from ads: {sql: "sumIf(revenue_last_non_direct, is_ad)", format: ",.2f"}
    ROAS: {sql: "toFloat64(sumIf(revenue_last_non_direct, is_ad)) / nullIf(toFloat64(sum(cost)), 0)", format: ",.2f"}
    ROAS, first touch: {sql: "toFloat64(sumIf(revenue_first_touch, is_ad)) / nullIf(toFloat64(sum(cost)), 0)", format: ",.2f"}
    ROAS, linear: {sql: "toFloat64(sumIf(revenue_linear, is_ad)) / nullIf(toFloat64(sum(cost)), 0)", format: ",.2f"}
    Cost of a new customer: {sql: "nullIf(toFloat64(sum(cost)), 0) / nullIf(sumIf(new_customers, is_ad), 0)", format: ",.2f"}

spend_without_visits:
  sql: |
    select
        date as day,
        if(
            coalesce(utm_source, utm_medium, utm_campaign) is null,
            concat(min(channel), ' (no tags)'),
            concatWithSeparator(' / ', ifNull(utm_source, '-'), ifNull(utm_medium, '-'), ifNull(utm_campaign, '-'))
        ) as Campaign,
        sum(cost) as spent,
        sum(clicks) as clicked
    from dm.campaign_daily
    group by date, utm_source, utm_medium, utm_campaign
    having spent > 0 and sum(touches) = 0
  columns: {day: Date, Campaign: String}
  metrics:
    Cost: {sql: sum(spent), format: ",.2f"}
    Clicks: {sql: sum(clicked)}
    Days: {sql: uniqExact(day)}

visits_without_spend:
  sql: |
    select
        date as day,
        if(
            coalesce(utm_source, utm_medium, utm_campaign) is null,
            concat(channel, ' (no tags)'),
            concatWithSeparator(' / ', ifNull(utm_source, '-'), ifNull(utm_medium, '-'), ifNull(utm_campaign, '-'))
        ) as Campaign,
        touches
    from (
        select *, sum(cost) over (partition by date, utm_source, utm_medium, utm_campaign) as spent
        from dm.campaign_daily
    )
    where channel in ('paid_search', 'paid_social', 'display') and touches > 0 and spent = 0
  columns: {day: Date, Campaign: String}
  metrics:
    Touches: {sql: sum(touches)}
    Days: {sql: uniqExact(day)}

cohorts:
  # What a channel cost in a month, against all that the customers whom it first brought in that month have paid since.
  # `months` is how many months the cohort has begun. It counts towards an age only once it has reached it.
  sql: |
    select
        formatDateTime(month, '%Y-%m') as Cohort,
        channel as Channel,
        age_months, joined, revenue, cost,
        dateDiff('month', month, max(addMonths(month, age_months)) over ()) + 1 as months,
        if(sum(cost) over (partition by month, channel) > 0, toFloat64(revenue), 0) as returned
    from (
        select
            cohort_month as month, channel, age_months, if(age_months = 0, cohort_size, 0) as joined, revenue,
            toFloat64(0) as cost
        from dm.ltv_cohorts
        where channel != 'guest'
        union all
        select toStartOfMonth(date), channel, 0, 0, 0, toFloat64(cost) as spent from dm.campaign_daily where spent != 0
    )
  columns: {Cohort: String, Channel: String}
  metrics:
    Customers: {sql: sum(joined)}
    Cost: {sql: sum(cost), format: ",.2f"}
    Revenue so far: {sql: sum(revenue), format: ",.2f"}
    Revenue per customer: {sql: "toFloat64(sum(revenue)) / nullIf(sum(joined), 0)", format: ",.2f"}
    Paid back so far: {sql: "sum(returned) / nullIf(sum(cost), 0)", format: ",.0%"}
    In month 1: {sql: "sumIf(returned, age_months < 1) / nullIf(sum(cost), 0)", format: ",.0%"}
    By month 3: {sql: "sumIf(returned, age_months < 3 and months >= 3) / nullIf(sumIf(cost, months >= 3), 0)", format: ",.0%"}
    By month 12: {sql: "sumIf(returned, age_months < 12 and months >= 12) / nullIf(sumIf(cost, months >= 12), 0)", format: ",.0%"}

products:
  sql: |
    select
        facts.date as day,
        if(facts.sku is null, '(adjustments, and goods with no SKU)', concat(facts.sku, ifNull(concat(' ', catalog.name), ''))) as Product,
        views, carts, units, revenue
    from dm.product_daily as facts
    left any join dds.product as catalog on facts.sku = catalog.sku
  columns: {day: Date, Product: String}
  metrics:
    Views: {sql: sum(views)}
    Carts: {sql: sum(carts)}
    Units: {sql: sum(units)}
    Paid revenue: {sql: sum(revenue), format: ",.2f"}
    Carts per view: {sql: "sum(carts) / nullIf(sum(views), 0)", format: .1%}
    Units per view: {sql: "sum(units) / nullIf(sum(views), 0)", format: .1%}
    Views without a sale: {sql: "if(sum(units) = 0, sum(views), 0)"}

experiments:
  # A lift belongs to one variant, so a group of several has none.
  sql: |
    select
        experiment as Experiment,
        variant as Variant,
        multiIf(
            variant = '(mixed)', 'Saw several variants',
            is_skewed, 'Skewed split: do not trust',
            is_control, 'Control',
            lift_low is null, 'Too few buyers',
            lift_low > 0, 'Better',
            lift_high < 0, 'Worse',
            'No clear difference'
        ) as Verdict,
        people, buyers, revenue, lift, lift_low, lift_high
    from dm.experiment_results
  columns: {Experiment: String, Variant: String, Verdict: String}
  metrics:
    People: {sql: "if(uniqExact(Experiment) = 1, sum(people), null)"}
    Buyers: {sql: "if(uniqExact(Experiment) = 1, sum(buyers), null)"}
    Conversion: {sql: "sum(buyers) / nullIf(sum(people), 0)", format: .2%}
    Revenue per person: {sql: "toFloat64(sum(revenue)) / nullIf(sum(people), 0)", format: ",.2f"}
    Lift: {sql: "if(count() = 1, max(lift), null)", format: +.1%}
    From: {sql: "if(count() = 1, max(lift_low), null)", format: +.1%}
    To: {sql: "if(count() = 1, max(lift_high), null)", format: +.1%}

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
        run_id,
        node_type,
        status,
        duration_seconds,
        dateDiff('millisecond', started_at, finished_at) / 1000 as run_seconds
    from dm.pipeline_runs
  columns: {Run: String, Model: String}
  metrics:
    Duration (s): {sql: "arraySum(tupleElement(maxMap([run_id], [run_seconds]), 2))", format: ",.1f"}
    Failed: {sql: "countIf(status in ('error', 'fail'))"}
    Skipped: {sql: "countIf(status = 'skipped')"}
    Mean (s): {sql: "avgIfOrNull(duration_seconds, status != 'skipped')", format: ",.2f"}
    Longest (s): {sql: max(duration_seconds), format: ",.2f"}
