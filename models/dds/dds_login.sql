{{ config(materialized='daily', alias='login', partition_by='event_date', order_by='client_id, login_id') }}

with events as (
    select event_date, client_id, login_id, event_time from {{ ref('dds_event_v') }}
    where {{ changed('event_date') }} and login_id is not null and client_id is not null
)

select
    event_date,
    client_id,
    login_id,
    max(event_time) as last_seen_at
from events
group by event_date, client_id, login_id
