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

-- Unless it is set, the reporting currency is the only one that orders name. With several it is unknown.
reporting as (
    select
        coalesce(
            nullIf(upper('{{ setting('currency') }}'), ''), if(uniqExact(sent_currency) = 1, any(sent_currency), null)
        ) as code
    from sent
    where not is_test_order
),

rates as (
    select upperUTF8(trimBoth(currency)) as rate_currency, date as rate_date, max(rate) as day_rate
    from {{ ref('exchange_rates') }}
    where rate > 0 and (select code from reporting) is not null
    group by rate_currency, rate_date
),

orders as (
    select
        sent.*,
        if(sent_currency is null or sent_currency = (select code from reporting), 1, rates.day_rate) as exchange_rate,
        {{ money('coalesce(items_total, total + ifNull(discount, 0) - ifNull(delivery, 0) - ifNull(tax, 0))') }}
            as original_items_total,
        discount as original_discount,
        total as original_total
    from sent
    left asof join rates on sent.sent_currency = rates.rate_currency and sent.order_date >= rates.rate_date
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
