{{ config(alias='user_daily_metrics', materialized='daily', partition_by='event_date', order_by='client_id') }}
{{ behind_the_gate('events') }}

-- Events count on their own day, and a session on the day that it starts.
with activity as (
    select event_date, client_id, events, pageviews, carts, purchases, declared_revenue, 0 as sessions
    from {{ ref('dds_session_part') }}
    where {{ changed('event_date') }}
    union all
    select session_date, client_id, 0, 0, 0, 0, {{ money(0) }}, 1
    from {{ ref('dds_session') }}
    where {{ changed('session_date') }}
)

select
    event_date,
    client_id,
    sum(activity.sessions) as sessions,
    sum(activity.events) as events,
    sum(activity.pageviews) as pageviews,
    sum(activity.carts) as carts,
    sum(activity.purchases) as purchases,
    sum(activity.declared_revenue) as declared_revenue
from activity
group by event_date, client_id
