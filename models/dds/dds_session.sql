{{ config(
    alias='session',
    materialized='daily',
    partition_by='session_date',
    order_by='session_start',
    indexes=[{'name': 'ends', 'definition': 'session_end type minmax granularity 1'}],
    meta={'dirty_days': 'days_of_adjoining_sessions'},
) }}

{% set timeout = 'toIntervalMinute(' ~ setting('session_timeout_minutes') ~ ')' %}

with parts as (
    select
        *,
        toDate(part_start - {{ timeout }}) < event_date as may_continue,
        toDate(part_end + {{ timeout }}) > event_date as may_go_on
    from {{ ref('dds_session_part') }}
    where event_date + 1 >= {{ first_changed_day() }} and {{ in_slice('client_id') }}
),

-- Only a part near midnight can join another. A session may run for any number of days, so the parts
-- that could continue one are read from every later day; they are about one in a hundred.
near_midnight as (
    select * from parts
    where may_continue or (may_go_on and ({{ changed('event_date') }} or {{ changed('event_date + 1') }}))
),

marked as (
    select
        *,
        row_number() over visitor = 1 or {{ is_break('lagInFrame(part_end) over visitor', 'part_start') }} as is_first
    from near_midnight
    window visitor as (partition by source, client_id order by part_start rows unbounded preceding)
),

chained as (
    select
        *,
        maxIf(part_start, is_first) over visitor as chain_start
    from marked
    window visitor as (partition by source, client_id order by part_start rows unbounded preceding)
),

whole as (
    select
        source, client_id, part_start, part_end, events, pageviews, carts, purchases, declared_revenue,
        entry_page, exit_page, utm_source, utm_medium, utm_campaign, utm_content, channel, device_category,
        region_country, site, step_trail
    from parts
    where {{ changed('event_date') }} and not may_continue and not may_go_on

    union all

    select
        source,
        client_id,
        chain_start,
        max(part_end),
        sum(events),
        sum(pageviews),
        sum(carts),
        sum(purchases),
        sum(declared_revenue),
        toLowCardinality(anyIf(entry_page, is_first)),
        toLowCardinality(nullIf(argMax(ifNull(exit_page, ''), part_start), '')),
        toLowCardinality(anyIf(utm_source, is_first)),
        toLowCardinality(anyIf(utm_medium, is_first)),
        toLowCardinality(anyIf(utm_campaign, is_first)),
        toLowCardinality(anyIf(utm_content, is_first)),
        toLowCardinality(anyIf(channel, is_first)),
        toLowCardinality(anyIf(device_category, is_first)),
        toLowCardinality(anyIf(region_country, is_first)),
        toLowCardinality(anyIf(site, is_first)),
        arrayStringConcat(arrayMap(trail -> trail.2, arraySort(groupArray((part_start, step_trail)))))
    from chained
    group by source, client_id, chain_start
)

select
    lower(hex(sipHash128Reference(source || ' ' || client_id || ' ' || toString(toUnixTimestamp64Micro(part_start)))))
        as session_id,
    source,
    client_id,
    toDate(part_start) as session_date,
    part_start as session_start,
    part_end as session_end,
    age('second', part_start, part_end) as duration_seconds,
    events,
    pageviews,
    carts,
    purchases,
    declared_revenue,
    entry_page,
    exit_page,
    utm_source,
    utm_medium,
    utm_campaign,
    utm_content,
    channel,
    device_category,
    region_country,
    -- A trail such as '0010213' makes three steps in order if it holds 0, then 1, then 2.
    toUInt8(
        {% for depth in range(1, 9) %}
            (step_trail like '%{{ range(depth) | join('%') }}%'){{ ' +' if not loop.last }}
        {% endfor %}
    ) as funnel_depth,
    site
from whole
