{{ config(
    alias='funnel_daily', materialized='daily', partition_by='session_date', order_by='channel, device_category, step'
) }}
{{ behind_the_gate('events') }}

with depths as (
    select session_date, channel, device_category, funnel_depth, count() as reached
    from {{ ref('dds_session') }}
    where {{ changed('session_date') }}
    group by session_date, channel, device_category, funnel_depth
),

steps as ({{ funnel_step_names() }})

select
    depths.session_date,
    depths.channel,
    depths.device_category,
    steps.place as step,
    steps.name as step_name,
    sumIf(depths.reached, depths.funnel_depth >= steps.place) as sessions
from depths
cross join steps
group by depths.session_date, depths.channel, depths.device_category, steps.place, steps.name
