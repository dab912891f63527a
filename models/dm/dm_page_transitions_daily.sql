{{ config(
    alias='page_transitions_daily',
    materialized='daily',
    partition_by='event_date',
    order_by='site, from_path, to_path',
    meta={'dirty_days': 'days_that_sessions_cover'},
) }}
{{ behind_the_gate('events') }}

-- The sessions of these days, and those that reach into them from before midnight.
with sessions as (
    select source, client_id, session_date, session_start, session_end
    from {{ ref('dds_session') }}
    where {{ changed('session_date') }}
    union all
    select source, client_id, session_date, session_start, session_end
    from {{ ref('dds_session') }}
    where toDate(session_end) >= {{ first_changed_day() }} and session_date < {{ last_changed_day() }}
        and not {{ changed('session_date') }}
        and arrayExists(n -> {{ changed('session_date + n') }}, range(toDate(session_end) - session_date + 1))
),

overnight as (
    select client_id, session_date + arrayJoin(range(toDate(session_end) - session_date + 1)) as day
    from sessions
    where toDate(session_end) > session_date
),

-- An overnight session is read whole, since its page before or after may be on another day.
views as (
    {% for days in [
        changed('event_date'),
        'not ' ~ changed('event_date') ~ ' and event_date in (select day from overnight)'
        ~ ' and client_id in (select client_id from overnight)',
    ] %}
        select
            source, client_id, event_time, event_date, site,
            ifNull(url_path, '(unknown)') as page,
            {{ event_order() }} as position
        from {{ ref('dds_classified_event') }}
        where {{ days }} and excluded_as is null and event_type = 'pageview' and client_id is not null
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- A cookie's page views are cut where its sessions start. A join would hold all the day's sessions in memory.
marks as (
    select source, client_id, position, event_time, false as is_start, (event_date, site, page) as place
    from views
    union all
    select source, client_id, {{ time_order('session_start') }}, session_end, true, (session_date, null, '')
    from sessions
),

pieces as (
    select
        arrayJoin(arraySplit(
            mark -> mark.3, arraySort(mark -> mark.1, groupArray((position, event_time, is_start, place)))
        )) as piece,
        piece[1] as opening,
        opening.2 as session_end
    from marks
    group by source, client_id
),

paths as (
    select arrayFilter((place, viewed) -> viewed <= session_end, arrayPopFront(piece.4), arrayPopFront(piece.2)) as path
    from pieces
    where opening.3 and notEmpty(path)
)

-- A transition has the day and the site of the page that it leads to, and an exit those of the last page.
select
    place.1 as event_date,
    place.2 as site,
    from_path,
    to_path,
    count() as transitions
from paths
array join
    arrayPushBack(path, path[-1]) as place,
    arrayPushFront(path.3, null) as from_path,
    arrayPushBack(path.3, null) as to_path
group by event_date, site, from_path, to_path
