{{ config(
    materialized='daily',
    partition_by='event_date',
    order_by='source',
) }}

with totals as (
    select
        event_date,
        source,
        count() as events,
        countIf(event_type = 'pageview') as pageviews,
        countIf(client_id is null) as events_without_client
    from {{ ref('dds_event_v') }}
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
    ifNull(orphans.orphan_events, 0) as orphan_events,
    ifNull(gaps.without_location, 0) as events_without_location,
    ifNull(gaps.without_device, 0) as events_without_device,
    ifNull(gaps.without_geo, 0) as events_without_geo
from totals
left join gaps on totals.event_date = gaps.event_date and totals.source = gaps.source
left join {{ ref('dds_orphan_audit') }} as orphans
    on totals.event_date = orphans.event_date and totals.source = 'tracker'
