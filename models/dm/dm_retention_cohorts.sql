{{ config(alias='retention_cohorts', materialized='rebuilt', order_by='cohort_date, age_days') }}
{{ behind_the_gate('events') }}

with visitors as (
    select min(event_date) as cohort_date, groupArray(event_date) as active_days
    from {{ ref('dm_user_daily_metrics') }}
    group by sipHash128(client_id)
),

cohorts as (
    select cohort_date, toUInt16(active_day - cohort_date) as age_days, count() as visitors
    from visitors
    array join active_days as active_day
    group by cohort_date, age_days
)

select
    cohort_date,
    age_days,
    visitors,
    max(visitors) over (partition by cohort_date) as cohort_size,
    visitors / cohort_size as retention
from cohorts
