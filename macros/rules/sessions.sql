{# Whether the gap between two times ends a session. A gap of exactly the timeout does not. #}
{% macro is_break(earlier, later) -%}
    {{ later }} > {{ earlier }} + toIntervalMinute({{ clickstream.setting('session_timeout_minutes') }})
{%- endmacro %}


{# The funnel steps that an event makes, as bits: bit 0 is the first step. The steps are constants, read once. #}
{% macro funnel_bits(event_type, url_path) -%}
    {%- for bit in range(8) %}
    {{ '+ ' if not loop.first }}{{ 2 ** bit }} * (
        length(steps) > {{ bit }}
        and (steps[{{ bit + 1 }}].2 = '' or ifNull({{ event_type }} = steps[{{ bit + 1 }}].2, false))
        and (steps[{{ bit + 1 }}].3 = '' or ifNull({{ url_path }} like steps[{{ bit + 1 }}].3, false))
    )
    {%- endfor %}
{%- endmacro %}


{# How many steps a trail such as '0010213' takes in order: it must hold 0, then 1, then 2... #}
{% macro funnel_depth(trail) -%}
    toUInt8(
        {%- for depth in range(1, 9) %}
        {{ '+ ' if not loop.first }}({{ trail }} like '%{{ range(depth) | join('%') }}%')
        {%- endfor %}
    )
{%- endmacro %}
