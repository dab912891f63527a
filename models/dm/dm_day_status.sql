{{ config(alias='day_status', materialized='rebuilt', order_by='event_date') }}

{% set event_topics = declarations() | selectattr('events') | selectattr('is_on') %}

with days as (
    select
        day as event_date,
        sum(current_rows) as events,
        sum(current_rows + cancelled_rows + superseded_rows) as deliveries,
        sum(superseded_rows) as repeats,
        sum(late_rows) as late_events,
        sum(total_lag_seconds) as all_lag,
        max(max_lag_seconds) as longest_lag
    from {{ ref('ods_key_daily') }}
    where table_name in {{ in_list(event_topics | map(attribute='table') | list) }}
    group by day
    having events > 0
)

select
    event_date,
    toLowCardinality(
        if(max(event_date) over () - event_date < {{ setting('provisional_days') }}, 'provisional', 'settled')
    ) as status,
    events,
    deliveries,
    repeats,
    late_events,
    round(all_lag / events, 1) as avg_lag_seconds,
    longest_lag as max_lag_seconds
from days
