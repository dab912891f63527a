{{ config(
    materialized='daily',
    alias='cohort_activity',
    partition_by='event_date',
    meta={'dirty_days': 'days_of_changed_cohorts'},
) }}

-- A cookie's first day is never after one on which it is active. Grouping, unlike a join, can spill to disk.
with seen as (
    select client_id, event_date as day, true as is_active from {{ ref('dds_session_part') }}
    where {{ changed('event_date') }}
    union all
    select client_id, first_date, false from {{ ref('dds_visitor') }}
    where {{ may_be_in('client_id', ref('dds_session_part'), changed('event_date')) }}
),

cookies as (
    select min(day) as cohort_date, arrayDistinct(groupArrayIf(day, is_active)) as active_days
    from seen
    group by sipHash128(client_id)
)

select event_date, cohort_date, count() as visitors
from cookies
array join active_days as event_date
group by event_date, cohort_date
