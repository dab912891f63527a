{{ config(materialized='rebuilt', order_by='order_date, order_id') }}
{{ behind_the_gate() }}

with tracked as (
    select
        order_id as tracked_id,
        min(event_date) as purchase_date,
        count() as times_sent,
        sum(declared_revenue) as declared
    from {{ ref('dds_purchase') }}
    group by order_id
),

backend as (
    select order_id as backend_id, order_date as backend_date, status, items_total, total
    from {{ ref('dds_order') }}
)

select
    assumeNotNull(coalesce(backend_id, tracked_id)) as order_id,
    assumeNotNull(coalesce(backend_date, purchase_date)) as order_date,
    status,
    ifNull(times_sent, 0) as purchase_events,
    {{ declared_money('declared') }} as declared_revenue,
    items_total,
    total,
    toLowCardinality(multiIf(
        backend_id is null, 'awaiting_order',
        ifNull(status, '') in ('cancelled', 'refunded'), 'cancelled',
        purchase_events = 0 and order_date not in (select event_date from {{ ref('dds_event_daily') }}),
        'outside_tracking',
        purchase_events = 0, 'lost_event',
        purchase_events > 1, 'duplicate_event',
        ifNull(declared != items_total, true), 'amount_delta',
        'match'
    )) as mismatch_class
from backend
full join tracked on backend.backend_id = tracked.tracked_id
