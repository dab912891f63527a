{{ config(alias='period_traffic', materialized='rebuilt', order_by='period, period_start') }}
{{ behind_the_gate('events') }}

with facts as (
    select period, period_start, 0 as n_sessions, visitors as n_visitors, 0 as n_new, 0 as n_known
    from {{ ref('dds_period_visitors') }}

    {% for period, start in periods().items() %}
        union all

        select '{{ period }}', {{ start }}(session_date) as first_day, sum(sessions), 0, sum(first_sessions), 0
        from {{ ref('dm_landing_pages_daily') }}
        group by first_day

        union all

        select '{{ period }}', {{ start }}(event_date) as first_day, 0, 0, 0, uniqExact(user_id)
        from {{ ref('dds_known_user_daily') }}
        group by first_day
    {% endfor %}
)

select
    period,
    period_start,
    sum(n_sessions) as sessions,
    sum(n_visitors) as visitors,
    sum(n_new) as new_visitors,
    sum(n_known) as known_users
from facts
group by period, period_start
