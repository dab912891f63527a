{{ config(materialized='rebuilt', alias='revenue_daily', order_by='order_date, category') }}
{{ behind_the_gate('money') }}

with lines as (
    select
        sold.order_id,
        sold.order_date,
        if(sold.is_adjustment, 'adjustments', ifNull(products.category, 'unknown')) as category,
        sold.units as qty,
        sold.revenue as amount
    from {{ ref('dds_order_line_v') }} as sold
    left any join {{ ref('dds_product') }} as products on sold.sku = products.sku
)

select
    order_date,
    category,
    uniqExact(order_id) as orders,
    sum(qty) as units,
    sum(amount) as revenue,
    {{ money('round(toDecimal128(revenue, 6) / orders, 2)') }} as aov
from lines
group by order_date, category
