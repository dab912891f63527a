{{ config(alias='campaign_daily', materialized='rebuilt', order_by='date, channel') }}
{{ behind_the_gate() }}

-- A union, not a join, so that cost with no visit and revenue with no cost both stay.
with facts as (
    select
        cost_date as date, channel, utm_source, utm_medium, utm_campaign,
        ifNull(cost, 0) as spent, clicks as n_clicks, impressions as n_impressions, 0 as n_touches,
        0 as n_orders, 0 as n_new, {{ money(0) }} as by_first, {{ money(0) }} as by_last, {{ money(0) }} as by_all
    from {{ ref('dds_ad_cost') }}

    union all

    select touch_date, channel, utm_source, utm_medium, utm_campaign, 0, 0, 0, touches, 0, 0, 0, 0, 0
    from {{ ref('dds_touch_daily') }}

    union all

    select
        order_date, channel, utm_source, utm_medium, utm_campaign, 0, 0, 0, 0,
        toUInt8(is_last_non_direct), toUInt8(is_last_non_direct and is_first_order),
        if(position = 1, paid_revenue, 0), if(is_last_non_direct, paid_revenue, 0), linear_revenue
    from {{ ref('dds_order_touch') }}
)

select
    date,
    channel,
    utm_source,
    utm_medium,
    utm_campaign,
    sum(spent) as cost,
    sum(n_clicks) as clicks,
    sum(n_impressions) as impressions,
    sum(n_touches) as touches,
    sum(n_orders) as orders,
    sum(n_new) as new_customers,
    sum(by_first) as revenue_first_touch,
    sum(by_last) as revenue_last_non_direct,
    sum(by_all) as revenue_linear
from facts
group by date, channel, utm_source, utm_medium, utm_campaign
