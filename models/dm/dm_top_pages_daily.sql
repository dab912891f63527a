{{ config(alias='top_pages_daily', materialized='daily', partition_by='event_date', order_by='url_path') }}
{{ behind_the_gate('events') }}

select
    event_date,
    url_path,
    count() as pageviews,
    uniqExact(client_id) as visitors
from {{ ref('dds_event_v') }}
where {{ changed('event_date') }} and event_type = 'pageview'
group by event_date, url_path
