{{ config(
    materialized='daily', alias='excluded_traffic_daily', partition_by='event_date', order_by='source, excluded_as'
) }}

select
    event_date,
    source,
    excluded_as,
    count() as events
from {{ ref('dds_excluded_event_v') }}
where {{ changed('event_date') }}
group by event_date, source, excluded_as
