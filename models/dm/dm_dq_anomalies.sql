{{ config(alias='dq_anomalies', materialized='rebuilt', order_by='check_date, source, metric') }}

with traffic as (
    select
        daily.event_date as day,
        toString(daily.source) as source,
        daily.events as events,
        daily.purchases as purchases,
        daily.last_hour_events as last_hour_events,
        ifNull(visits.sessions, 0) as sessions
    from {{ ref('dds_event_daily') }} as daily
    left join {{ ref('dm_dq_visits') }} as visits
        on daily.event_date = visits.event_date and daily.source = visits.source
    where daily.events > 0
),

sales as (
    select
        order_date as day,
        count() as orders,
        countIf(order_id in (select order_id from {{ ref('dds_purchase') }})) as tracked,
        countIf(status = 'paid') as paid,
        ifNull(sum(paid_revenue), 0) as revenue
    from {{ ref('dds_order') }}
    where not is_test
    group by order_date
),

-- `draws` is how many independent things make up a figure, which sets its noise: events come in sessions, and
-- orders differ in size.
figures as (
    select day, source, figure.1 as metric, figure.2 as amount, figure.3 as draws
    from traffic
    array join
        [
            ('events', toFloat64(events), greatest(toFloat64(sessions), events / 20)),
            ('sessions', toFloat64(sessions), toFloat64(sessions)),
            ('purchases', toFloat64(purchases), toFloat64(purchases))
        ] as figure

    union all

    select day, 'orders', figure.1, figure.2, figure.3
    from sales
    array join
        [
            ('paid_revenue', toFloat64(revenue), paid / 2), ('tracked_share', tracked / orders, toFloat64(tracked))
        ] as figure

    union all

    select day, toString(table_name), 'rejections', toFloat64(sumIf(deliveries, error != '')) as bad, bad as draws
    from {{ ref('ods_delivery_daily') }}
    group by day, table_name
),

-- The data is the clock. A day is finished once its last hour or a later day has more than a few stray rows,
-- such as a device with a wrong clock sends.
progress as (
    select
        day,
        sum(all_rows) as day_rows,
        sum(last_rows) + sum(day_rows) over (order by day desc) - day_rows as rows_since
    from (
        select day, events as all_rows, last_hour_events as last_rows from traffic
        union all
        select day, orders, 0 from sales
    ) as seen
    group by day
),

finished as (
    select max(day) as last_day from (select *, max(day_rows) over () as busiest from progress) as days
    where rows_since >= greatest(3, busiest / 1000)
),

-- Every day since a series began, so that a source which has stopped reads 0.
grid as (
    select source, metric, min(day) + arrayJoin(range(toUInt32(greatest(any(last_day) - min(day) + 1, 0)))) as grid_day
    from figures
    cross join finished
    group by source, metric
),

retired as (
    select source, max(ifNull(last_day, toDate('2149-01-01'))) as retired_after from {{ ref('source_periods') }}
    group by source
),

history as (
    select
        grid.grid_day as check_date,
        grid.source as source,
        grid.metric as metric,
        ifNull(figures.amount, 0) as actual,
        count() over earlier_weeks as weeks,
        quantileExactInclusive(0.5)(actual) over earlier_weeks as median_amount,  -- noqa: LT01
        quantileExactInclusive(0.5)(ifNull(figures.draws, 0)) over earlier_weeks as usual_draws  -- noqa: LT01
    from grid
    left join figures on grid.grid_day = figures.day and grid.source = figures.source and grid.metric = figures.metric
    left join retired on grid.source = retired.source
    -- A day without orders has no share.
    where figures.day is not null or (grid.metric != 'tracked_share' and ifNull(grid.grid_day <= retired_after, true))
    window earlier_weeks as (
        partition by grid.source, grid.metric, toDayOfWeek(grid.grid_day)
        order by grid.grid_day rows between 8 preceding and 1 preceding
    )
)

select
    history.check_date as check_date,
    toLowCardinality(history.source) as source,
    toLowCardinality(history.metric) as metric,
    round(actual, 3) as value,
    if(weeks >= 3, round(median_amount, 3), null) as usual,
    -- The square root of a Poisson count has a standard deviation of one half, whatever its mean.
    round(2 * (sqrt(greatest(value, 0)) - sqrt(usual)) * if(usual > 0, sqrt(usual_draws / usual), 1), 1) as deviation,
    toBool(ifNull(
        (value < limits.low * usual or value > limits.high * usual)
        and abs(deviation) >= limits.sigmas and usual_draws >= limits.min_sample,
        false
    )) as is_anomaly,
    if(
        is_anomaly,
        format(
            '{}: {} of {} is {}, and usually {} on that weekday.', check_date, metric, source, value, ifNull(usual, 0)
        ),
        ''
    ) as message
from history
left join {{ ref('anomaly_limits') }} as limits on history.metric = limits.metric
