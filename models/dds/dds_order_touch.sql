{{ config(materialized='rebuilt', alias='order_touch', order_by='order_date, order_id, position') }}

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

-- Few cookies ever buy, and the join below is slow to find that out.
buyers_touches as (
    select * from {{ ref('dds_touch') }}
    where client_id in (
            select client_id from {{ ref('dds_purchase') }}
            union all
            select client_id from owners
        )
),

paths as (
    select
        cookies.order_id as order_id,
        arrayMap(touch -> touch.2, arraySort(touch -> touch.1, groupArray((
            (touch_time, client_id, touch_number, source),
            cast([channel, utm_source, utm_medium, utm_campaign], 'Array(Nullable(String))')
        )))) as arrivals
    from buyers_touches as touches
    inner join cookies on touches.client_id = cookies.cookie
    where touches.touch_time <= cookies.path_end
        and touches.session_end >= cookies.created_at - toIntervalHour(30 * 24)
    group by order_id
),

priced as (
    select
        paid.order_id as order_id,
        paid.order_date,
        paid.user_id,
        paid.user_id is not null
        and row_number() over (partition by paid.user_id order by paid.created_at, paid.order_id) = 1 as is_first_order,
        toInt128(ifNull(paid.paid_revenue, 0) * 100) as cents,
        if(empty(paths.arrivals), [['unattributed', null, null, null]], paths.arrivals) as path,
        toInt64(length(path)) as touches,
        arrayLastIndex(touch -> touch[1] != 'direct', path) as last_non_direct
    from paid
    left join paths on paid.order_id = paths.order_id
)

-- The linear model gives whole cents, with the remainder on the last touch, so that it sums to the order exactly.
select
    order_id,
    order_date,
    user_id,
    toBool(is_first_order) as is_first_order,
    position,
    toLowCardinality(assumeNotNull(touch[1])) as channel,
    touch[2] as utm_source,
    touch[3] as utm_medium,
    touch[4] as utm_campaign,
    toBool(position = if(last_non_direct = 0, touches, last_non_direct)) as is_last_non_direct,
    toDecimal128(cents, 2) / 100 as paid_revenue,
    toDecimal128(intDiv(cents, touches) + if(position = touches, cents % touches, 0), 2) / 100 as linear_revenue
from priced
array join path as touch, arrayEnumerate(path) as position
