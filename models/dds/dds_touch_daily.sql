{{ config(materialized='daily', alias='touch_daily', partition_by='session_date') }}

select
    session_date,
    toDate(touch_time) as touch_date,
    channel,
    utm_source,
    utm_medium,
    utm_campaign,
    countIf(touch_number = 1) as sessions,
    count() as touches,
    sum(carts) as carts,
    sum(purchases) as purchases,
    sum(declared_revenue) as declared_revenue
from {{ ref('dds_touch') }}
where {{ changed('session_date') }}
group by session_date, touch_date, channel, utm_source, utm_medium, utm_campaign
