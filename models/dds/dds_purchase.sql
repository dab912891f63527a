{{ config(materialized='daily', partition_by='event_date', order_by='order_id') }}

with declared as (
    select
        event_date,
        source,
        event_id,
        client_id,
        event_time,
        position,
        {{ normalize_order_id('purchase_id[position]') }} as declared_id,
        purchase_revenue[position] as declared_revenue
    from {{ ref('dds_event_v') }}
    array join arrayEnumerate(purchase_id) as position
    where {{ changed('event_date') }} and notEmpty(purchase_id)
)

select
    event_date,
    source,
    event_id,
    position,
    client_id,
    event_time,
    assumeNotNull(declared_id) as order_id,
    declared_revenue
from declared
where declared_id is not null
