{{ config(materialized='rebuilt', alias='purchase_vs_orders', order_by='order_date, order_id') }}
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

-- Trackers don't agree on what revenue is, so any of three amounts matches, in either currency.
backend as (
    select
        order_id as backend_id, order_date as backend_date, status, items_total, total, exchange_rate,
        [original_items_total, original_items_total - ifNull(original_discount, 0), original_total] as as_sent,
        [items_total, items_total - ifNull(discount, 0), total] as as_reported
    from {{ ref('dds_order') }}
)

select
    assumeNotNull(coalesce(backend_id, tracked_id)) as order_id,
    assumeNotNull(coalesce(backend_date, purchase_date)) as order_date,
    status,
    ifNull(times_sent, 0) as purchase_events,
    if(exchange_rate is null or has(as_reported, declared), declared, {{ converted('declared') }}) as declared_revenue,
    items_total,
    total,
    toLowCardinality(multiIf(
        backend_id is null, 'awaiting_order',
        ifNull(status, '') in ('cancelled', 'refunded'), 'cancelled',
        purchase_events = 0
        and order_date not in (select event_date from {{ ref('dds_event_daily') }} where events > 0),
        'outside_tracking',
        purchase_events = 0, 'lost_event',
        purchase_events > 1, 'duplicate_event',
        declared is null or not (has(as_sent, declared) or has(as_reported, declared)), 'amount_delta',
        'match'
    )) as mismatch_class
from backend
full join tracked on backend.backend_id = tracked.tracked_id
