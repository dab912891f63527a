{# Makes a mart wait for the gate. dbt builds nothing below a model whose test has failed. #}
{% macro behind_the_gate() %}
    {%- do ref('dds_gate_v') -%}
{% endmacro %}


{# An orphan names a click that dds.click does not have. Only the clicks of the days in hand are looked up. #}
{% macro is_orphan(events, clicks) -%}
    (click_id is not null and assumeNotNull(click_id) not in (
        select click_id from {{ clicks }}
        where click_id in (select assumeNotNull(click_id) from {{ events }} where {{ changed('event_date') }})
    ))
{%- endmacro %}


{% macro is_too_many(orphans, events) -%}
    {{ orphans }} / {{ events }} > {{ setting('max_orphan_share') }}
{%- endmacro %}
