{{ config(materialized='rebuilt', order_by='event_date') }}
{{ behind_the_gate() }}

with paid as ({{ paid_orders() }}),

bought as ({{ first_purchases() }}),

buying_sessions as (
    select source, client_id, session_start, utm_source, utm_medium, utm_campaign
    from {{ ref('dds_session') }}
    where client_id in (select client_id from bought)
),

-- An order takes the tags of the session in which it was placed: the last one to start before the purchase.
order_tags as (
    select purchases.order_id as order_id, utm_source, utm_medium, utm_campaign
    from bought as purchases
    left asof join buying_sessions
        on purchases.source = buying_sessions.source and purchases.client_id = buying_sessions.client_id
            and purchases.event_time >= buying_sessions.session_start
),

facts as (
    select
        session_date as event_date, utm_source, utm_medium, utm_campaign,
        count() as n_sessions, sum(carts) as n_carts, sum(purchases) as n_purchases, sum(declared_revenue) as declared,
        0 as n_orders, {{ money(0) }} as backend, {{ money(0) }} as untracked
    from {{ ref('dds_session') }}
    group by session_date, utm_source, utm_medium, utm_campaign

    union all

    select
        paid.order_date, order_tags.utm_source, order_tags.utm_medium, order_tags.utm_campaign,
        0, 0, 0, {{ money(0) }},
        1, paid.total, if(order_tags.order_id is null, paid.total, {{ money(0) }})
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
    {{ declared_money('sum(declared)') }} as declared_revenue,
    sum(n_orders) as paid_orders,
    {{ money('sum(backend)') }} as paid_revenue,
    {{ money('sum(untracked)') }} as untracked_revenue
from facts
group by event_date, utm_source, utm_medium, utm_campaign
