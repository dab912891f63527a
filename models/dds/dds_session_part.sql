{{ config(materialized='daily', partition_by='event_date', order_by='part_start') }}

-- Sessions cut at midnight, so that a day is made from that day alone. dds.session joins them up.
with assumeNotNull(
    (select arraySort(groupArray((step, event_type, url_path))) from {{ ref('funnel_steps') }})
) as steps,

events as (
    select
        event_date,
        source,
        assumeNotNull(client_id) as visitor,
        event_time,
        event_id,
        event_type,
        url,
        url_path,
        referer,
        utm_source,
        utm_medium,
        utm_campaign,
        utm_content,
        device_category,
        region_country,
        arraySum(amount -> toDecimal128(ifNull(amount, 0), 2), purchase_revenue) as declared,
        {{ funnel_bits('event_type', 'url_path') }} as step_bits
    from {{ ref('dds_event_v') }}
    where {{ changed('event_date') }} and client_id is not null
),

marked as (
    select
        *,
        row_number() over visit as position,
        position = 1 or {{ is_break('lagInFrame(event_time) over visit', 'event_time') }} as is_first
    from events
    window visit as (partition by event_date, source, visitor order by event_time, event_id rows unbounded preceding)
),

numbered as (
    select
        *,
        sum(is_first) over visit as part_number
    from marked
    window visit as (partition by event_date, source, visitor order by event_time, event_id rows unbounded preceding)
),

-- One row of a part is its first, so anyIf takes that row's value even when it is NULL. argMin would skip to the next.
parts as (
    select
        event_date,
        source,
        visitor,
        min(event_time) as part_start,
        max(event_time) as part_end,
        count() as events,
        countIf(event_type = 'pageview') as pageviews,
        countIf(event_type = 'add_to_cart') as carts,
        countIf(event_type = 'purchase') as purchases,
        sum(declared) as declared_total,
        anyIf(url, is_first) as first_url,
        anyIf(url_path, is_first) as entry_page,
        nullIf(argMax(ifNull(url_path, ''), position), '') as exit_page,
        anyIf(referer, is_first) as first_referer,
        anyIf(utm_source, is_first) as first_source,
        anyIf(utm_medium, is_first) as first_medium,
        anyIf(utm_campaign, is_first) as first_campaign,
        anyIf(utm_content, is_first) as first_content,
        anyIf(device_category, is_first) as first_device,
        anyIf(region_country, is_first) as first_country,
        -- Time and steps in one number: steps made in the same instant sort in the funnel's order.
        arraySort(groupArrayIf(toUnixTimestamp64Micro(event_time) * 256 + step_bits, step_bits != 0)) as timed_steps
    from numbered
    group by event_date, source, visitor, part_number
)

select
    event_date,
    source,
    visitor as client_id,
    part_start,
    part_end,
    events,
    pageviews,
    carts,
    purchases,
    {{ declared_money('declared_total') }} as declared_revenue,
    entry_page,
    exit_page,
    toLowCardinality(first_source) as utm_source,
    toLowCardinality(first_medium) as utm_medium,
    toLowCardinality(first_campaign) as utm_campaign,
    toLowCardinality(first_content) as utm_content,
    {{ channel('first_source', 'first_medium', 'first_campaign', 'first_referer', 'first_url') }} as channel,
    toLowCardinality(first_device) as device_category,
    toLowCardinality(first_country) as region_country,
    arrayStringConcat(arrayFlatten(arrayMap(timed -> bitPositionsToArray(toUInt8(timed % 256)), timed_steps)))
        as step_trail
from parts
