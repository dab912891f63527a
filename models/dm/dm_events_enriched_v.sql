{{ config(alias='events_enriched_v', query_settings={'join_use_nulls': 1}) }}

with {{ private_pattern() }} as private_pattern,

owners as ({{ cookie_owners() }}),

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

-- The contract's paths and tags are already without private values.
select
    events.* except (event_date, source, client_id, url, referer, title, parsed_params_key1, properties, ip_address),
    {% for text in ['url', 'referer', 'title'] %}
        {{ redacted('events.' ~ text) }} as {{ text }},
    {% endfor %}
    arrayMap(text -> {{ redacted('text') }}, events.parsed_params_key1) as parsed_params_key1,
    mapApply(
        (name, text) -> (name, if(match(name || '=x', private_pattern), 'redacted', {{ redacted('text') }})),
        events.properties
    ) as properties,
    -- An address keeps only its network.
    replaceRegexpOne(cutIPv6(
        IPv6StringToNumOrNull(replaceOne(trimBoth(substringIndex(events.ip_address, ',', 1)), 'xxx', '0')), 10, 1
    ), '^::ffff:', '') as ip_address,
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
