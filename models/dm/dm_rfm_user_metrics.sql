{{ config(materialized='rebuilt', order_by='user_id') }}
{{ behind_the_gate() }}

-- The newest day of the data, not today: the same data gives the same scores on any day.
with
{% if setting('rfm_as_of') %}
    toDate('{{ setting('rfm_as_of') }}') as as_of,
{% else %}
    assumeNotNull(greatest(
        (select max(order_date) from {{ ref('dds_order') }}),
        (select max(event_date) from {{ ref('dds_event_daily') }})
    )) as as_of,
{% endif %}

assumeNotNull((
    select groupArray((score, max_recency_days, min_order_count, min_total_amount)) from {{ ref('rfm_thresholds') }}
)) as bounds,

paid as ({{ paid_orders() }}),

buyers as (
    select
        assumeNotNull(user_id) as buyer,
        max(order_date) as last_order_date,
        count() as order_count,
        {{ money('sum(total)') }} as total_amount
    from paid
    where user_id is not null and order_date <= as_of
    group by buyer
)

select
    buyer as user_id,
    last_order_date,
    as_of - last_order_date as recency_days,
    order_count,
    total_amount,
    greatest(arrayMax(bound -> if(recency_days <= bound.2, bound.1, 1), bounds), 1) as r_score,
    greatest(arrayMax(bound -> if(order_count >= bound.3, bound.1, 1), bounds), 1) as f_score,
    greatest(arrayMax(bound -> if(total_amount >= bound.4, bound.1, 1), bounds), 1) as m_score,
    concat('R', toString(r_score), 'F', toString(f_score), 'M', toString(m_score)) as rfm_segment,
    as_of as calculation_date
from buyers
