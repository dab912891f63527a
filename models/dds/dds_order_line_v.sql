{{ config(alias='order_line_v') }}

with paid as ({{ paid_orders() }}),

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
)

select order_id, order_date, good.1 as sku, good.2 as units, good.3 as revenue, false as is_adjustment
from itemized
array join goods as good

union all

-- Whatever separates the goods from paid revenue is an adjustment: discount, delivery, tax and refunds.
select order_id, order_date, null, 0, earned - arraySum(good -> good.3, goods) as adjustment, true
from itemized
where adjustment != 0
