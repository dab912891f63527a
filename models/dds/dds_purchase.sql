{{ config(materialized='daily', alias='purchase', partition_by='event_date', order_by='order_id') }}

-- The arrays are zipped first. Indexing them after the join would copy them whole for each of their elements.
with events as (
    select
        event_date, source, event_id, client_id, login_id, event_time,
        arrayZip(arrayEnumerate(purchase_id), purchase_id, arrayResize(purchase_revenue, length(purchase_id)))
            as purchases
    from {{ ref('dds_event_v') }}
    where {{ changed('event_date') }} and notEmpty(purchase_id)
),

declared as (
    select
        * except (purchases),
        purchase.1 as position,
        {{ normalize_order_id('purchase.2') }} as declared_id,
        purchase.3 as declared_revenue
    from events
    array join purchases as purchase
)

select
    event_date,
    source,
    event_id,
    position,
    client_id,
    event_time,
    assumeNotNull(declared_id) as order_id,
    declared_revenue,
    login_id
from declared
where declared_id is not null
