{# For each daily model whose input can change other days than its own: queries for those days. #}

{# A location or a click may arrive months after its event. Find the events by key. #}
{% macro days_with_new_context(claimed) %}
    {% set locations, clicks = ref('ods_location_event'), ref('dds_click') %}
    {% set queries = [] %}
    {% if clickstream.days_of(claimed, locations) %}
        {% set is_located = clickstream.may_be_in('event_id', locations, 'received_date in ' ~ clickstream.in_list(clickstream.days_of(claimed, locations))) %}
        {% do queries.append(clickstream.days_where(ref('ods_browser_event'), 'event_date as day', is_located)) %}
    {% endif %}
    {% if clickstream.days_of(claimed, clicks) %}
        {# A click is sent again with each of its events, so compare contents: most repeats change nothing. #}
        {% set is_new = 'received_date in ' ~ clickstream.in_list(clickstream.days_of(claimed, clicks)) %}
        {% set query %}
            select distinct event_date as day from {{ this }}
            prewhere {{ clickstream.may_be_in('click_id', clicks, is_new) }}
            where (assumeNotNull(click_id), ifNull(click_hash, 0)) not in (select click_id, click_hash from {{ clicks }} where {{ is_new }})
        {% endset %}
        {% do queries.append(query) %}
    {% endif %}
    {{ return(queries) }}
{% endmacro %}


{# A click is filed under its latest delivery, so a repeat takes it from the day that it was in. #}
{% macro days_that_clicks_leave(claimed) %}
    {% set sent = [] %}
    {% for table in [ref('ods_device_by_click'), ref('ods_geo_by_click')] if clickstream.days_of(claimed, table) %}
        {% do sent.append('select click_id from ' ~ table ~ ' where received_date in ' ~ clickstream.in_list(clickstream.days_of(claimed, table))) %}
    {% endfor %}
    {{ return([clickstream.days_where(this, 'received_date as day', clickstream.may_be_in('click_id', '(' ~ sent | join(' union all ') ~ ')'))]) }}
{% endmacro %}


{# A changed day can take over or let go the first sessions of the next, and extend any session that reaches it. #}
{% macro days_of_adjoining_sessions(claimed) %}
    {% set days = clickstream.days_of(claimed, ref('dds_session_part')) %}
    {% set reaching %}
        select distinct session_date as day from {{ this }}
        where session_end >= toDateTime('{{ days | min }}', {{ clickstream.zone() }}) - toIntervalDay(1) and arrayExists(
            d -> d > session_date and d <= toDate(session_end + toIntervalMinute({{ clickstream.setting('session_timeout_minutes') }})),
            {{ clickstream.date_array(days) }}
        )
    {% endset %}
    {{ return([reaching, 'select arrayJoin(' ~ clickstream.date_array(days) ~ ') + 1 as day']) }}
{% endmacro %}


{# A changed session changes the way through each day that it covers. #}
{% macro days_that_sessions_cover(claimed) %}
    {{ return([
        'select distinct session_date + arrayJoin(range(toDate(session_end) - session_date + 1)) as day from ' ~ ref('dds_session')
        ~ ' where session_date in ' ~ clickstream.in_list(clickstream.days_of(claimed, ref('dds_session')) or ['1970-01-01'])
    ]) }}
{% endmacro %}


{# A late session takes its cookie from a later first day. A first session that is gone hands over to the next. #}
{% macro days_of_first_sessions(claimed) %}
    {% set sessions = ref('dds_session') %}
    {% set days = clickstream.in_list(clickstream.days_of(claimed, sessions)) %}
    {% set overtaken %}
        select distinct first_date as day from {{ this }}
        where first_date > '{{ clickstream.days_of(claimed, sessions) | min }}' and first_date not in {{ days }}
            and client_id in (select client_id from {{ sessions }} where session_date in {{ days }})
    {% endset %}
    {% set next_in_line %}
        with gone as (
            select client_id from {{ this }}
            where first_date in {{ days }}
                and (client_id, first_date) not in (select client_id, session_date from {{ sessions }} where session_date in {{ days }})
        )
        select min(session_date) as day from {{ sessions }}
        where (select count() from gone) > 0 and client_id in (select client_id from gone)
        group by client_id
    {% endset %}
    {{ return([overtaken, next_in_line]) }}
{% endmacro %}


{# A cookie that is given another first day takes all its later days to that cohort. #}
{% macro days_of_changed_cohorts(claimed) %}
    {% set days = clickstream.days_of(claimed, ref('dds_visitor')) %}
    {% set is_moved = clickstream.may_be_in('client_id', ref('dds_visitor'), 'first_date in ' ~ clickstream.in_list(days)) %}
    {{ return([clickstream.days_where(ref('dds_session_part'), 'event_date as day', "event_date > '" ~ days | min ~ "' and " ~ is_moved)] if days else []) }}
{% endmacro %}


{% macro starts_of_periods(claimed) %}
    {{ return(['select arrayJoin([' ~ clickstream.periods().values() | join('(d), ') ~ '(d)]) as day from (select day as d from (' ~ clickstream.days_of_arrival(claimed)[0] ~ '))']) }}
{% endmacro %}


{# A step may complete a funnel that began up to a window earlier. #}
{% macro days_within_the_funnel_window(claimed) %}
    {{ return([
        'select d - arrayJoin(range(' ~ (clickstream.setting('funnel_window_days') + 2) ~ ')) as day from (select day as d from (' ~ clickstream.days_of_arrival(claimed)[0] ~ '))'
    ]) }}
{% endmacro %}


{# A click that arrives heals its events, and so changes their day in dds.event. There is nothing more to find. #}
{% macro no_further_days(claimed) %}
    {{ return([]) }}
{% endmacro %}


{# For a model that files what it reads under the day of its arrival. #}
{% macro days_of_arrival(claimed) %}
    {{ return(['select arrayJoin(' ~ clickstream.date_array(claimed.values() | sum(start=[])) ~ ') as day']) }}
{% endmacro %}


{# The changed days of one input. #}
{% macro days_of(claimed, relation) %}
    {{ return(claimed.get(clickstream.name_of(relation), [])) }}
{% endmacro %}
