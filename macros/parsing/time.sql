{#
  Text as a UTC time, or NULL. Accepted: ISO 8601 with or without an offset, DD.MM.YYYY, and epoch seconds
  or milliseconds. A time without an offset is in `zone`, a column in which '' means UTC.

  parseDateTime64BestEffort is no use here: it reads '12' as a date, swaps day and month as it sees fit,
  and follows the server's zone. The strict parser turns 30 February into 2 March, so a time counts only
  if it prints back the same.
#}
{% macro as_time(text, zone='sent_zone') -%}
    {%- set plain -%}
        replaceOne(if(endsWith({{ text }}, 'Z'), left({{ text }}, -1), {{ text }}), 'T', ' ')
    {%- endset -%}
    multiIf(
        {{ text }} = '', null,
        length({{ text }}) >= 19 and ({{ zone }} = '' or endsWith({{ text }}, 'Z'))
        and startsWith(toString(toDateTime64OrNull({{ plain }}, 6, 'UTC')), {{ plain }}) and length({{ plain }}) >= 19,
        toDateTime64OrNull({{ plain }}, 6, 'UTC'),
        match({{ text }}, '^ *[0-9]{9,10}([0-9]{3})?([.][0-9]+)? *$'), {{ clickstream.from_epoch(text) }},
        {{ clickstream.from_calendar(text, zone) }}
    )
{%- endmacro %}


{% macro from_epoch(text) -%}
    arrayMap(
        epoch -> fromUnixTimestamp64Micro(toInt64(epoch * if(epoch < 100000000000, 1000000, 1000)), 'UTC'),
        [toDecimal128OrZero(trimBoth({{ text }}), 6)]
    )[1]
{%- endmacro %}


{# arrayMap over an array of one names a value, so that it is worked out once, and only for the rows that get here. #}
{% macro from_calendar(text, zone) -%}
    arrayMap(
        part -> arrayMap(
            (wall, zone_name) -> if(
                part[1] != '' and startsWith(toString(wall), part[1] || ' ' || leftPad(part[2], 5, '00') || part[3])
                or part[1] != '' and part[2] = '' and startsWith(toString(wall), part[1]),
                wall - toIntervalSecond(multiIf(
                    part[5] != '',
                    if(part[6] = '-', -1, 1) * (toUInt8OrZero(part[7]) * 3600 + toUInt8OrZero(part[8]) * 60),
                    {{ 0 if zone == "''" else clickstream.utc_offset('wall - toIntervalSecond(' ~ clickstream.utc_offset('wall') ~ ')') }}
                )),
                null
            ),
            [toDateTime64OrZero(
                part[1] || ' ' || if(part[2] = '', '00:00', leftPad(part[2], 5, '0'))
                || if(part[3] = '', ':00', part[3]) || left(replaceOne(part[4], ',', '.'), 7),
                6, 'UTC'
            )],
            [if({{ zone }} = '', 'UTC', {{ zone }})]
        )[1],
        [extractGroups(
            replaceRegexpOne(trimBoth({{ text }}), '^([0-9]{2})[.]([0-9]{2})[.]([0-9]{4})', '\\3-\\2-\\1'),
            '^([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[ T]([0-9]{1,2}:[0-9]{2})(?:(:[0-9]{2})([.,][0-9]+)?)?'
            || ' ?(Z|UTC|([+-])(0[0-9]|1[0-4])(?::?([0-5][0-9]))?)?)?$'
        )]
    )[1]
{%- endmacro %}


{# Seconds east of UTC in zone_name at a moment. toString is the one function that takes a zone from a column. #}
{% macro utc_offset(moment) -%}
    dateDiff('second', {{ moment }}, toDateTime64OrZero(toString({{ moment }}, zone_name), 6, 'UTC'))
{%- endmacro %}


{# A time before 2000, or over a day after the collector or the warehouse saw the message, comes from a broken clock. #}
{% macro is_implausible(time) -%}
    ({{ time }} < '2000-01-01' or {{ time }} > least(received_at + toIntervalDay(1), {{ clickstream.latest_time('ingest_ts') }}))
{%- endmacro %}


{# The model shop has a clock of its own, which may run years ahead. #}
{% macro latest_time(seen_at) -%}
    if(startsWith(toString(load_id), 'world-'), toDateTime64('2100-01-01', 6, 'UTC'), {{ seen_at }} + toIntervalDay(1))
{%- endmacro %}


{# The default zone is the model shop's. Real events of a source that declares `needs_zone` wait for a chosen one. #}
{% macro require_a_chosen_zone(tables) %}
    {% for topic in clickstream.declarations()
        if topic.get('needs_zone') and topic.is_on and clickstream.name_of(topic.raw_relation) in tables
        and not var('timezone', env_var('CLICKSTREAM_TIMEZONE', '')) %}
        {% for (load,) in clickstream.fetch('select load_id from ' ~ topic.raw_relation ~ ' group by load_id')
            if not load.startswith('world-') %}
            {% do clickstream.refuse(
                'The topic ' ~ topic.topic ~ ' has events, and no reporting zone is chosen to cut their days in. '
                ~ 'Set CLICKSTREAM_TIMEZONE, or the dbt var `timezone`, to a name such as Europe/Berlin or UTC, and build again.'
            ) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
