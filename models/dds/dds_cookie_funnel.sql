{{ config(
    materialized='daily',
    alias='cookie_funnel',
    partition_by='first_step_date',
    meta={'dirty_days': 'days_within_the_funnel_window'},
) }}

with days as (
    select distinct event_date from {{ ref('dds_session_part') }}
    where {{ changed('event_date') }}
),

parts as (
    select sipHash128(client_id) as person, event_date, step_times
    from {{ ref('dds_session_part') }}
    where event_date in (select event_date + arrayJoin(range({{ setting('funnel_window_days') + 2 }})) from days)
)

select first_step_date, depth, count() as cookies
from ({{ funnel_depths('parts') }})
where depth > 0
group by first_step_date, depth
