{{ config(
    alias='event_daily',
    materialized='daily',
    partition_by='event_date',
    order_by='source',
) }}

with totals as (
    select
        event_date,
        source,
        countIf(excluded_as is null) as events,
        countIf(excluded_as is null and event_type = 'pageview') as pageviews,
        countIf(excluded_as is null and client_id is null) as events_without_client,
        countIf(excluded_as is null and event_type = 'purchase') as purchases,
        countIf(excluded_as is null and toHour(event_time, {{ zone() }}) = 23) as last_hour_events,
        count() - events as excluded_events
    from {{ ref('dds_classified_event') }}
    where {{ changed('event_date') }}
    group by event_date, source
),

gaps as (
    select
        event_date,
        'tracker' as source,
        countIf(location_not_found) as without_location,
        countIf(device_not_found) as without_device,
        countIf(geo_not_found) as without_geo
    from {{ ref('dds_event') }}
    where {{ changed('event_date') }}
    group by event_date
)

select
    totals.event_date as event_date,
    totals.source as source,
    totals.events as events,
    totals.pageviews,
    totals.events_without_client,
    toUInt64(totals.excluded_events) as excluded_events,
    ifNull(orphans.orphan_events, 0) as orphan_events,
    ifNull(gaps.without_location, 0) as events_without_location,
    ifNull(gaps.without_device, 0) as events_without_device,
    ifNull(gaps.without_geo, 0) as events_without_geo,
    totals.purchases,
    totals.last_hour_events
from totals
left join gaps on totals.event_date = gaps.event_date and totals.source = gaps.source
left join {{ ref('dds_orphan_audit') }} as orphans
    on totals.event_date = orphans.event_date and totals.source = 'tracker'
