{{ config(materialized='rebuilt', alias='order', order_by='order_date, order_id') }}

with sent as (
    select
        * except (user_id, status, currency, is_test),
        user_id as sent_user,
        status as sent_status,
        upperUTF8(currency) as sent_currency,
        ifNull(is_test, false) as is_test_order
    from {{ current_rows('ods_order') }}
),

rated as (
    {{ with_exchange_rate(
        'sent', 'sent_currency', 'order_date', 'select sent_currency as code from sent where not is_test_order'
    ) }}
),

orders as (
    select
        *,
        {{ money('coalesce(items_total, total + ifNull(discount, 0) - ifNull(delivery, 0) - ifNull(tax, 0))') }}
            as original_items_total,
        discount as original_discount,
        total as original_total
    from rated
)

select
    order_id,
    {{ person_id('sent_user') }} as user_id,
    toLowCardinality(if(
        cancelled_at is null, {{ look_up('sent_status', ref('order_statuses'), 'word', 'status') }}, 'cancelled'
    )) as status,
    toLowCardinality(sent_status) as source_status,
    order_date,
    toTimeZone(created_at, {{ zone() }}) as created_at,
    toTimeZone(updated_at, {{ zone() }}) as updated_at,
    {{ converted('original_items_total') }} as items_total,
    {{ converted('original_discount') }} as discount,
    {{ converted('delivery') }} as delivery,
    {{ converted('original_total') }} as total,
    toLowCardinality(sent_currency) as currency,
    items,
    {{ converted('refunded') }} as refunded,
    {{ converted('tax') }} as tax,
    is_test_order as is_test,
    toTimeZone(cancelled_at, {{ zone() }}) as cancelled_at,
    if(status = 'paid' and not is_test, total - ifNull(refunded, 0), 0) as paid_revenue,
    exchange_rate,
    original_items_total,
    original_discount,
    original_total
from orders
