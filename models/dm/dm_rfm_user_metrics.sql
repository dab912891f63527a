{{ config(alias='rfm_user_metrics', materialized='rebuilt', order_by='user_id') }}
{{ behind_the_gate('money') }}

-- The newest day of the data, not today: the same data gives the same scores on any day.
with
{% if setting('rfm_as_of') %}
    toDate('{{ setting('rfm_as_of') }}') as as_of,
{% else %}
    assumeNotNull(greatest(
        (select max(order_date) from {{ ref('dds_order') }}),
        (select max(event_date) from {{ ref('dds_event_daily') }} where events > 0)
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
        as_of - last_order_date as recency_days,
        count() as order_count,
        sum(ifNull(paid_revenue, 0)) as total_amount
    from paid
    where user_id is not null and order_date <= as_of
    group by buyer
),

-- Each buyer's fifth, from 0 to 4. Equal values share the first one's: all who ordered once have the lowest.
ranked as (
    select
        {% for measure in ['recency_days', 'order_count', 'total_amount'] %}
            least(intDiv(5 * (rank() over (order by {{ measure }}) - 1), greatest(count() over () - 1, 1)), 4)
                as {{ measure }}_fifth,
        {% endfor %}
        *
    from buyers
)

-- A score is by the shop's thresholds if their column has any, else by fifths.
select
    buyer as user_id,
    last_order_date,
    recency_days,
    order_count,
    total_amount,
    toUInt8(if(
        arrayAll(bound -> bound.2 is null, bounds), 5 - recency_days_fifth,
        arrayMax(bound -> if(recency_days <= bound.2, bound.1, 1), bounds)
    )) as r_score,
    toUInt8(if(
        arrayAll(bound -> bound.3 is null, bounds), 1 + order_count_fifth,
        arrayMax(bound -> if(order_count >= bound.3, bound.1, 1), bounds)
    )) as f_score,
    toUInt8(if(
        arrayAll(bound -> bound.4 is null, bounds), 1 + total_amount_fifth,
        arrayMax(bound -> if(total_amount >= bound.4, bound.1, 1), bounds)
    )) as m_score,
    concat('R', toString(r_score), 'F', toString(f_score), 'M', toString(m_score)) as rfm_segment,
    as_of as calculation_date
from ranked
