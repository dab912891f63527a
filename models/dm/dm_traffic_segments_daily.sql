{{ config(
    alias='traffic_segments_daily', materialized='daily', partition_by='event_date', order_by='region_country, device_category'
) }}
{{ behind_the_gate('events') }}

select
    event_date,
    region_country,
    device_category,
    browser,
    utm_source,
    utm_medium,
    count() as events,
    countIf(event_type = 'pageview') as pageviews,
    uniqExact(client_id) as visitors
from {{ ref('dds_event_v') }}
where {{ changed('event_date') }}
group by event_date, region_country, device_category, browser, utm_source, utm_medium
