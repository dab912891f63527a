{{ config(materialized='rebuilt', order_by='order_date, order_id') }}

with orders as (
    select
        *,
        status as sent_status,
        items_total as sent_items_total
    from {{ current_rows('ods_order') }}
)

select
    order_id,
    user_id,
    toLowCardinality({{ look_up('sent_status', ref('order_statuses'), 'word', 'status') }}) as status,
    toLowCardinality(sent_status) as source_status,
    order_date,
    toTimeZone(created_at, {{ zone() }}) as created_at,
    toTimeZone(updated_at, {{ zone() }}) as updated_at,
    {{ money('coalesce(sent_items_total, total + ifNull(discount, 0) - ifNull(delivery, 0))') }} as items_total,
    discount,
    delivery,
    total,
    toLowCardinality(upperUTF8(currency)) as currency,
    items,
    refunded,
    tax,
    ifNull(is_test, false) as is_test,
    toTimeZone(cancelled_at, {{ zone() }}) as cancelled_at
from orders
