{{ config(materialized='rebuilt', alias='utm_effectiveness', order_by='event_date') }}
{{ behind_the_gate() }}

with paid as ({{ paid_orders() }}),

bought as ({{ first_purchases() }}),

buyers_touches as (
    select source, client_id, touch_time, utm_source, utm_medium, utm_campaign
    from {{ ref('dds_touch') }}
    where client_id in (select client_id from {{ ref('dds_purchase') }})
    order by touch_number desc
    limit 1 by source, client_id, touch_time
),

-- An order takes the tags of the touch in which it was placed: the last one before the purchase.
order_tags as (
    select purchases.order_id as order_id, utm_source, utm_medium, utm_campaign
    from bought as purchases
    left asof join buyers_touches
        on purchases.source = buyers_touches.source and purchases.client_id = buyers_touches.client_id
            and purchases.event_time >= buyers_touches.touch_time
),

facts as (
    select
        session_date as event_date, utm_source, utm_medium, utm_campaign,
        sessions as n_sessions, touches as n_touches, carts as n_carts,
        purchases as n_purchases, declared_revenue as declared,
        0 as n_orders, {{ money(0) }} as backend, {{ money(0) }} as untracked
    from {{ ref('dds_touch_daily') }}

    union all

    select
        paid.order_date, order_tags.utm_source, order_tags.utm_medium, order_tags.utm_campaign,
        0, 0, 0, 0, {{ money(0) }},
        1, ifNull(paid.paid_revenue, 0) as earned, if(order_tags.order_id is null, earned, 0)
    from paid
    left join order_tags on paid.order_id = order_tags.order_id
)

select
    event_date,
    utm_source,
    utm_medium,
    utm_campaign,
    sum(n_sessions) as sessions,
    sum(n_carts) as carts,
    sum(n_purchases) as purchases,
    sum(declared) as declared_revenue,
    sum(n_orders) as paid_orders,
    sum(backend) as paid_revenue,
    sum(untracked) as untracked_revenue,
    sum(n_touches) as touches
from facts
group by event_date, utm_source, utm_medium, utm_campaign
