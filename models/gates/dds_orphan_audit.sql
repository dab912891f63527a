{{ config(
    schema='dds',
    alias='orphan_audit',
    materialized='daily',
    partition_by='event_date',
    meta={'dirty_days': 'no_further_days'},
) }}

-- An orphan names a click that dds.click does not have. Only the clicks of the days in hand are looked up.
with events as (
    select event_date, event_id, click_id, streamed_at from {{ ref('dds_event') }}
    where {{ changed('event_date') }}
),

marked as (
    select
        *,
        click_id is not null and assumeNotNull(click_id) not in (
            select click_id from {{ ref('dds_click') }}
            where click_id in (select assumeNotNull(click_id) from events)
        ) as is_orphan
    from events
)

select
    event_date,
    count() as events,
    countIf(is_orphan) as orphan_events,
    arraySort(groupArrayIf(streamed_at, is_orphan)) as streamed_times,
    arraySlice(arraySort(groupArrayIf(event_id, is_orphan)), 1, 20) as some_event_ids
from marked
group by event_date
