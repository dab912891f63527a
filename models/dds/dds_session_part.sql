{{ config(alias='session_part', materialized='daily', partition_by='event_date', order_by='part_start') }}

{% set opening = [
    'url_path', 'utm_source', 'utm_medium', 'utm_campaign', 'utm_content', 'channel', 'device_category',
    'region_country', 'site',
] %}
{% set opening_type = 'Tuple(' ~ opening | join(' Nullable(String), ') ~ ' Nullable(String))' %}

-- Sessions cut at midnight, so that a day is made from that day alone. dds.session joins them up.
with counted as (
    select
        *,
        ifNull(event_type, '') as deed,
        ifNull(url_path, '') as page
    from {{ ref('dds_classified_event') }}
    where {{ changed('event_date') }} and {{ in_slice('client_id') }} and excluded_as is null and client_id is not null
),

steps as (
    select event_type, url_path, dense_rank() over (order by step) - 1 as place from {{ ref('funnel_steps') }}
),

seen as (
    select distinct deed, page from counted
),

-- The funnel steps that each kind of event makes, as bits: bit 0 is the first step.
kinds as (
    select deed, page, groupBitOr(bitShiftLeft(toUInt8(1), place)) as bits
    from steps
    cross join seen
    where (steps.event_type = '' or steps.event_type = deed) and (steps.url_path = '' or page like steps.url_path)
    group by deed, page
),

events as (
    select
        counted.*,
        toUnixTimestamp64Micro(event_time) as microseconds,
        {{ event_order() }} as position,
        toUInt8(ifNull(kinds.bits, 0)) as step_bits
    from counted
    left any join kinds on counted.deed = kinds.deed and counted.page = kinds.page
),

-- No gap within a slice of the clock as long as the timeout can end a session. So events are folded into
-- slices first, which needs no sorting, and leaves a fifth as many rows for the window below.
slices as (
    select
        event_date,
        source,
        assumeNotNull(client_id) as visitor,
        min(event_time) as slice_start,
        max(event_time) as slice_end,
        count() as n_events,
        countIf(event_type = 'pageview') as n_pageviews,
        countIf(event_type = 'add_to_cart') as n_carts,
        countIf(event_type = 'purchase') as n_purchases,
        sum(arraySum(amount -> toDecimal128(ifNull(amount, 0), 2), purchase_revenue)) as declared,
        -- argMin skips NULLs, and would mix the fields of several events. A tuple is never NULL.
        cast(argMin(({{ opening | join(', ') }}), position), '{{ opening_type }}') as opening,
        argMax(ifNull(url_path, ''), position) as last_path,
        -- Time and steps in one number: steps made in the same instant sort in the funnel's order.
        groupArrayIf(microseconds * 256 + step_bits, step_bits != 0) as timed_steps
    from events
    group by event_date, source, visitor, intDiv(microseconds, {{ setting('session_timeout_minutes') }} * 60000000)
),

marked as (
    select
        *,
        row_number() over visit = 1 or {{ is_break('lagInFrame(slice_end) over visit', 'slice_start') }} as is_first
    from slices
    window visit as (partition by event_date, source, visitor order by slice_start rows unbounded preceding)
),

numbered as (
    select
        *,
        sum(is_first) over visit as part_number
    from marked
    window visit as (partition by event_date, source, visitor order by slice_start rows unbounded preceding)
)

select
    event_date,
    source,
    visitor as client_id,
    min(slice_start) as part_start,
    max(slice_end) as part_end,
    sum(n_events) as events,
    sum(n_pageviews) as pageviews,
    sum(n_carts) as carts,
    sum(n_purchases) as purchases,
    sum(declared) as declared_revenue,
    toLowCardinality(anyIf(opening.url_path, is_first)) as entry_page,
    toLowCardinality(nullIf(argMax(last_path, slice_start), '')) as exit_page,
    toLowCardinality(anyIf(opening.utm_source, is_first)) as utm_source,
    toLowCardinality(anyIf(opening.utm_medium, is_first)) as utm_medium,
    toLowCardinality(anyIf(opening.utm_campaign, is_first)) as utm_campaign,
    toLowCardinality(anyIf(opening.utm_content, is_first)) as utm_content,
    toLowCardinality(assumeNotNull(anyIf(opening.channel, is_first))) as channel,
    toLowCardinality(anyIf(opening.device_category, is_first)) as device_category,
    toLowCardinality(anyIf(opening.region_country, is_first)) as region_country,
    arrayStringConcat(arrayFlatten(arrayMap(timed -> bitPositionsToArray(toUInt8(timed % 256)), step_times)))
        as step_trail,
    toLowCardinality(anyIf(opening.site, is_first)) as site,
    arraySort(groupArrayArray(timed_steps)) as step_times
from numbered
group by event_date, source, visitor, part_number
