{{ config(alias='dq_visits', materialized='daily', partition_by='event_date', order_by='source') }}
{% set switched_off = declarations() | rejectattr('is_on') | map(attribute='source') | list %}

-- Both sides count what was active on the day, so a visit across midnight is in two days on each.
with counts as (
    select event_date, 'tracker' as source, uniqExact(click_id) as n_visits, 0 as n_sessions
    from {{ ref('dds_event_v') }}
    where {{ changed('event_date') }} and source = 'tracker' and client_id is not null
    group by event_date

    union all

    select EventDate, 'metrica', uniqExact(nullIf(VisitID, 0)), 0
    from {{ current_rows('ods_hit') }}
    where {{ changed('EventDate') }} and Sign = 1 and ClientID != 0
        and {{ 'false' if 'metrica' in switched_off else 'true' }}
        and WatchID not in (
            select toUInt64OrZero(event_id) from {{ ref('dds_excluded_event_v') }}
            where {{ changed('event_date') }} and source = 'metrica'
        )
    group by EventDate

    union all

    select event_date, toString(source), 0, count()
    from {{ ref('dds_session_part') }}
    where {{ changed('event_date') }}
    group by event_date, source
)

select
    event_date,
    source,
    nullIf(sum(n_visits), 0) as visits,
    sum(n_sessions) as sessions
from counts
group by event_date, source
