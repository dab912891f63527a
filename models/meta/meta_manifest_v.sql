{{ config(alias='manifest_v') }}

with days as (
    select
        *,
        arraySum(messages_by_topic.messages) as messages,
        arraySum(events_by_date.events) as events
    from {{ ref('meta_manifest') }} final
)

-- A day counts only what it was the first to deliver, so a running sum is an exact distinct count.
select
    day,
    date,
    finished,
    JSONExtractUInt(profile, 'seed') as seed,
    profile,
    incidents,
    left_bound,
    right_bound,
    messages,
    events,
    visits,
    content_hash,
    sum(events) over so_far as total_events,
    sum(visits) over so_far as total_visits,
    sum(new_visitors) over so_far as total_visitors,
    sum(new_users) over so_far as total_users
from days
window so_far as (order by day)
