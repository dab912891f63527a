{{ config(schema='dds', alias='overlap_audit', materialized='daily', partition_by='event_date') }}

with declared as (
    select distinct event_date, toString(source) as source, order_id from {{ ref('dds_purchase') }}
    where {{ changed('event_date') }}
),

counted as (
    select
        *,
        count() over (partition by source, event_date) as day_orders
    from declared
)

-- `most` is of the source that has fewer orders, since a new tracker starts in the middle of a day.
select
    one.event_date as event_date,
    [one.source, other.source] as sources,
    count() as shared_orders
from counted as one
inner join counted as other on one.event_date = other.event_date and one.order_id = other.order_id
where one.source < other.source
group by event_date, sources
having 2 * shared_orders > any(least(one.day_orders, other.day_orders))
