{{ config(query_settings={'join_use_nulls': 1}) }}

with owners as ({{ cookie_owners() }}),

-- A session is listed under each day that it covers, so that a filter on event_date narrows this side too.
sessions as (
    select session_date as event_date, source, client_id, session_start, session_id, channel
    from {{ ref('dds_session') }}
    union all
    select
        session_date + arrayJoin(range(1, toDate(session_end) - session_date + 1)),
        source,
        client_id,
        session_start,
        session_id,
        channel
    from {{ ref('dds_session') }}
    where toDate(session_end) > session_date
)

select
    events.* except (event_date, source, client_id),
    events.event_date as event_date,
    events.source as source,
    events.client_id as client_id,
    sessions.session_id as session_id,
    sessions.channel as channel,
    owners.user_id as user_id
from {{ ref('dds_event_v') }} as events
left asof join sessions
    on events.event_date = sessions.event_date and events.source = sessions.source
        and events.client_id = sessions.client_id and events.event_time >= sessions.session_start
left any join owners on events.client_id = owners.client_id
