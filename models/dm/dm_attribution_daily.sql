{{ config(alias='attribution_daily', materialized='rebuilt', order_by='order_date, model, channel') }}
{{ behind_the_gate() }}

select
    order_date,
    toLowCardinality(credit.1) as model,
    channel,
    sum(credit.2) as revenue
from {{ ref('dds_order_touch') }}
array join
    [
        ('first_touch', paid_revenue, position = 1),
        ('last_non_direct', paid_revenue, is_last_non_direct),
        ('linear', linear_revenue, true)
    ] as credit
where credit.3
group by order_date, model, channel
