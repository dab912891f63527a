{{ config(severity='warn') }}

-- These days close the events gate unless their clicks arrive within `orphan_grace_seconds`.
select event_date, orphan_events, waiting, some_event_ids
from {{ ref('dds_orphans_v') }}
where is_over_limit and not is_red
