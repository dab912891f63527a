{{ config(schema='dds', alias='orphans_v') }}

-- A streamed event may simply be ahead of its click, so for a while it is only waiting.
select
    event_date,
    events,
    orphan_events,
    orphan_events / events as orphan_share,
    arrayCount(at -> at > now64() - toIntervalSecond({{ setting('orphan_grace_seconds') }}), streamed_times) as waiting,
    toBool(event_date in (select event_date from {{ ref('accepted_orphan_days') }})) as is_accepted,
    toBool(orphan_share > {{ setting('max_orphan_share') }} and not is_accepted) as is_over_limit,
    toBool(is_over_limit and (orphan_events - waiting) / events > {{ setting('max_orphan_share') }}) as is_red,
    some_event_ids
from {{ ref('dds_orphan_audit') }}
