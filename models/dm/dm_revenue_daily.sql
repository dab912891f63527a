{{ config(materialized='rebuilt', order_by='order_date, category') }}
{{ behind_the_gate() }}

with paid as ({{ paid_orders() }}),

-- An order without lines is one line of unknown goods.
itemized as (
    select
        order_id,
        order_date,
        total,
        if(
            empty(items),
            [('unknown', toUInt32(0), toDecimal128(items_total, 2))],
            arrayMap(item -> (
                {{ product_category('item.sku') }},
                item.qty,
                toDecimal128(item.price, 2) * item.qty
            ), items)
        ) as goods
    from paid
),

-- Whatever separates the goods from the total, discount and delivery above all, is an adjustment.
lines as (
    select
        order_id,
        order_date,
        total - arraySum(good -> good.3, goods) as adjustment,
        arrayJoin(if(adjustment = 0, goods, arrayPushBack(goods, ('adjustments', toUInt32(0), adjustment)))) as line
    from itemized
)

select
    order_date,
    line.1 as category,
    uniqExact(order_id) as orders,
    sum(line.2) as units,
    {{ money('sum(line.3)') }} as revenue,
    {{ money('round(toDecimal128(revenue, 6) / orders, 2)') }} as aov
from lines
group by order_date, category
