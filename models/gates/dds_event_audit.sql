{{ config(schema='dds', alias='event_audit', materialized='daily', partition_by='event_date') }}

{% set content = 'event_type, click_id, browser_name, purchase_id, purchase_revenue, product_ids' %}

-- By id and by content, so that a lost row and an extra one cannot cancel out.
with sides as (
    select event_date, event_id, cityHash64(tuple(event_id, event_timestamp, {{ content }})) as content, 1 as side
    from {{ current_rows('ods_browser_event') }}
    where {{ changed('event_date') }}

    union all

    select event_date, event_id, cityHash64(tuple(event_id, event_time, {{ content }})), -1
    from {{ ref('dds_event') }}
    where {{ changed('event_date') }}
),

-- A checksum for each day finds the days that differ, and only those are compared row by row.
differing_days as (
    select event_date from sides
    group by event_date
    having sumIf(content, side = 1) != sumIf(content, side = -1)
)

select
    event_date,
    event_id,
    if(sum(side) > 0, 'missing', 'extra') as problem
from sides
where event_date in (select event_date from differing_days)
group by event_date, event_id, content
having sum(side) != 0
