{{ config(materialized='rebuilt', order_by='client_id, user_id') }}

with links as (
    select
        assumeNotNull(purchases.client_id) as cookie,
        assumeNotNull(orders.user_id) as buyer,
        min(purchases.event_time) as first_purchase_at,
        max(purchases.event_time) as last_purchase_at,
        uniqExact(orders.order_id) as order_count
    from {{ ref('dds_purchase') }} as purchases
    inner join {{ ref('dds_order') }} as orders on purchases.order_id = orders.order_id
    where purchases.client_id is not null and orders.user_id is not null
    group by cookie, buyer
)

select
    cookie as client_id,
    buyer as user_id,
    first_purchase_at,
    last_purchase_at,
    order_count,
    toBool(row_number() over (partition by cookie order by last_purchase_at desc, buyer desc) = 1) as is_current
from links
