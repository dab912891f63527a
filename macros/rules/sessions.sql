{# Whether the gap between two times ends a session. A gap of exactly the timeout does not. #}
{% macro is_break(earlier, later) -%}
    {{ later }} > {{ earlier }} + toIntervalMinute({{ clickstream.setting('session_timeout_minutes') }})
{%- endmacro %}


{# Text that sorts events into their true order. It is far cheaper to compare than a tuple. #}
{% macro event_order() -%}
    {{ clickstream.time_order('event_time') }} || leftPad(hex(ifNull(sequence, 0)), 16, '0') || toString(arrival_rank) || event_id
{%- endmacro %}


{# A text that sorts just before the event_order() of every event at this time. #}
{% macro time_order(time) -%}
    hex(toUnixTimestamp64Micro({{ time }}))
{%- endmacro %}


{# The periods of `period_traffic`, each with the function that gives its first day. #}
{% macro periods() %}
    {{ return({'week': 'toMonday', 'month': 'toStartOfMonth'}) }}
{% endmacro %}


{#
  How far each person got in the window after a first step of each day. `parts` has the columns `person`,
  `event_date` and `step_times`, as dds.session_part has the last two.
#}
{% macro funnel_depths(parts) -%}
    {%- set days = clickstream.setting('funnel_window_days') -%}
    select
        event_date as first_step_date,
        person,
        arrayReduce(
            'windowFunnel({{ days * 86400 * 1000000 }})',
            arrayMap(timed -> toUInt64(intDiv(timed, 256)), in_reach),
            arrayMap((timed, last) -> toUInt8(bitTest(timed, 0) and timed <= last), in_reach, arrayWithConstant(length(in_reach), last_of_day))
            {%- for step in range(1, 8) %},
            arrayMap(timed -> bitTest(timed, {{ step }}), in_reach)
            {%- endfor %}
        ) as depth
    from (
        select
            person,
            event_date,
            max(arrayMax(step_times)) as last_of_day,
            {#- One day more, for the week in which the clocks change. #}
            groupArrayArray(groupArrayArray(step_times)) over (
                partition by person order by event_date range between current row and {{ days + 1 }} following
            ) as in_reach
        from {{ parts }}
        where notEmpty(step_times)
        group by person, event_date
    )
{%- endmacro %}


{% macro funnel_step_names() -%}
    select min(step_name) as name, toUInt8(row_number() over (order by step)) as place
    from {{ ref('funnel_steps') }}
    group by step
{%- endmacro %}
