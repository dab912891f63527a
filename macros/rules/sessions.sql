{# Whether the gap between two times ends a session. A gap of exactly the timeout does not. #}
{% macro is_break(earlier, later) -%}
    {{ later }} > {{ earlier }} + toIntervalMinute({{ clickstream.setting('session_timeout_minutes') }})
{%- endmacro %}


{# Text that sorts events into their true order. It is far cheaper to compare than a tuple. #}
{% macro event_order() -%}
    hex(toUnixTimestamp64Micro(event_time)) || leftPad(hex(ifNull(sequence, 0)), 16, '0') || toString(arrival_rank) || event_id
{%- endmacro %}
