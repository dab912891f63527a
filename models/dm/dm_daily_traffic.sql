{{ config(alias='daily_traffic', materialized='rebuilt', order_by='event_date') }}
{{ behind_the_gate('events') }}

-- A purchase today makes a known user in past days, so this table is written whole, from small daily ones.
with totals as (
    select event_date, sum(events) as all_events, sum(pageviews) as all_pageviews
    from {{ ref('dds_event_daily') }}
    where events > 0
    group by event_date
),

visits as (
    select event_date, sum(sessions) as all_sessions, count() as all_visitors
    from {{ ref('dm_user_daily_metrics') }}
    group by event_date
),

known as (
    select event_date, count() as users from {{ ref('dds_known_user_daily') }}
    group by event_date
)

select
    totals.event_date as event_date,
    totals.all_events as events,
    totals.all_pageviews as pageviews,
    ifNull(visits.all_sessions, 0) as sessions,
    ifNull(visits.all_visitors, 0) as visitors,
    ifNull(known.users, 0) as known_users
from totals
left join visits on totals.event_date = visits.event_date
left join known on totals.event_date = known.event_date
