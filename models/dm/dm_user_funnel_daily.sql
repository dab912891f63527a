{{ config(alias='user_funnel_daily', materialized='rebuilt', order_by='first_step_date, step') }}
{{ behind_the_gate('events') }}

-- A person with one cookie is that cookie, and dds.cookie_funnel has counted them already. A new login can join
-- cookies at any time, so people with several are worked out here: each cookie is taken off, and its user added.
with owners as (
    select client_id, user_id from ({{ cookie_owners() }})
    qualify count() over (partition by user_id) > 1
),

parts as (
    select arrayJoin([(-1, owners.client_id), (1, owners.user_id)]) as person, event_date, step_times
    from (
        select client_id, event_date, step_times from {{ ref('dds_session_part') }}
        prewhere client_id in (select client_id from owners)
    ) as seen
    inner join owners on seen.client_id = owners.client_id
),

depths as (
    select first_step_date, depth, toInt64(cookies) as reached from {{ ref('dds_cookie_funnel') }}
    union all
    select first_step_date, depth, person.1 from ({{ funnel_depths('parts') }})
    where depth > 0
),

steps as ({{ funnel_step_names() }})

select
    depths.first_step_date,
    steps.place as step,
    steps.name as step_name,
    toUInt64(sumIf(depths.reached, depths.depth >= steps.place)) as people
from depths
cross join steps
group by depths.first_step_date, steps.place, steps.name
