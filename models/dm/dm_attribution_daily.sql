{{ config(alias='attribution_daily', materialized='rebuilt', order_by='order_date, model, channel') }}
{{ behind_the_gate() }}

with paid as ({{ paid_orders() }}),

bought as ({{ first_purchases() }}),

owners as ({{ cookie_owners() }}),

-- The backend's clock may run behind the tracker's, so the path ends at the later of the two times.
orders as (
    select
        paid.order_id as order_id,
        paid.user_id as user_id,
        paid.created_at as created_at,
        greatest(paid.created_at, ifNull(bought.event_time, paid.created_at)) as path_end,
        bought.client_id as buying_cookie
    from paid
    left join bought on paid.order_id = bought.order_id
),

-- The cookie that placed the order, and every other cookie of its user.
cookies as (
    select order_id, created_at, path_end, assumeNotNull(buying_cookie) as cookie
    from orders
    where buying_cookie is not null
    union distinct
    select orders.order_id, orders.created_at, orders.path_end, owners.client_id
    from orders
    inner join owners on orders.user_id = owners.user_id
),

paths as (
    select
        cookies.order_id as order_id,
        arrayMap(
            touch -> touch.4, arraySort(groupArray((touch_time, client_id, touch_number, toString(channel))))
        ) as channels
    from {{ ref('dds_touch') }} as touches
    inner join cookies on touches.client_id = cookies.cookie
    where touches.touch_time <= cookies.path_end
        and touches.session_end >= cookies.created_at - toIntervalHour(30 * 24)
    group by order_id
),

priced as (
    select
        paid.order_date,
        toInt128(ifNull(paid.paid_revenue, 0) * 100) as cents,
        if(empty(paths.channels), ['unattributed'], paths.channels) as path,
        toInt64(length(path)) as touches,
        arrayFilter(touch -> touch != 'direct', path) as non_direct
    from paid
    left join paths on paid.order_id = paths.order_id
),

-- Whole cents, with the remainder on the last touch, so that each model sums to the order exactly.
credits as (
    select
        order_date,
        arrayJoin(arrayConcat(
            [
                ('first_touch', path[1], cents),
                ('last_non_direct', if(empty(non_direct), 'direct', non_direct[-1]), cents)
            ],
            arrayMap(
                (touch, n) -> ('linear', touch, intDiv(cents, touches) + if(n = touches, cents % touches, 0)),
                path, arrayEnumerate(path)
            )
        )) as credit
    from priced
)

select
    order_date,
    toLowCardinality(credit.1) as model,
    toLowCardinality(credit.2) as channel,
    {{ money('toDecimal128(sum(credit.3), 2) / 100') }} as revenue
from credits
group by order_date, model, channel
