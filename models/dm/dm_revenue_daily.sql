{{ config(materialized='rebuilt', alias='revenue_daily', order_by='order_date, category') }}
{{ behind_the_gate('money') }}

with paid as ({{ paid_orders() }}),

products as (
    select sku, category from {{ ref('dds_product') }}
),

-- An order without lines is one line of unknown goods.
itemized as (
    select
        order_id,
        order_date,
        ifNull(paid_revenue, 0) as earned,
        if(
            empty(items),
            [(null, toUInt32(0), ifNull(items_total, 0))],
            arrayMap(
                item -> (item.sku, item.qty, ifNull({{ converted(money('item.price') ~ ' * item.qty') }}, 0)), items
            )
        ) as goods
    from paid
),

-- Whatever separates the goods from paid revenue is an adjustment: discount, delivery, tax and refunds.
lines as (
    select order_id, order_date, ifNull(products.category, 'unknown') as category, good.2 as qty, good.3 as amount
    from (select order_id, order_date, arrayJoin(goods) as good from itemized) as sold
    left any join products on sold.good.1 = products.sku

    union all

    select order_id, order_date, 'adjustments', 0, earned - arraySum(good -> good.3, goods) as adjustment
    from itemized
    where adjustment != 0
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
