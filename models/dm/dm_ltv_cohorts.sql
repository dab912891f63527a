{{ config(alias='ltv_cohorts', materialized='rebuilt', order_by='cohort_month, channel, age_months') }}
{{ behind_the_gate() }}

with paid as (
    select * from {{ ref('dds_order_touch') }}
    where position = 1
),

beginnings as (
    select user_id, toStartOfMonth(order_date) as first_month, toString(channel) as first_channel
    from paid
    where is_first_order
),

-- A guest can't be followed, and so is no customer. Their orders are kept apart, so that revenue still adds up.
cohorts as (
    select
        ifNull(beginnings.first_month, toStartOfMonth(paid.order_date)) as cohort_month,
        ifNull(beginnings.first_channel, 'guest') as cohort_channel,
        toUInt16(dateDiff('month', cohort_month, paid.order_date)) as age_months,
        uniqExact(paid.user_id) as customers,
        count() as orders,
        sum(paid.paid_revenue) as revenue
    from paid
    left join beginnings on paid.user_id = beginnings.user_id
    group by cohort_month, cohort_channel, age_months
)

select
    cohort_month,
    cohort_channel as channel,
    age_months,
    max(customers) over (partition by cohort_month, cohort_channel) as cohort_size,
    customers,
    orders,
    revenue
from cohorts
