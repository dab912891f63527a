{{ config(alias='retention_cohorts', materialized='rebuilt', order_by='cohort_date, age_days') }}
{{ behind_the_gate('events') }}

select
    cohort_date,
    toUInt16(event_date - cohort_date) as age_days,
    visitors,
    max(visitors) over (partition by cohort_date) as cohort_size,
    visitors / cohort_size as retention
from {{ ref('dds_cohort_activity') }}
