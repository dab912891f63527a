{# A small table that is written whole, and only when its SQL or one of its inputs has changed. #}
{% materialization rebuilt, adapter='clickhouse' %}
    {% do begin_node() %}
    {% set own, inputs = survey(sql) %}
    {% set logic = fingerprint(sql, inputs) %}
    {% if is_current(own, logic) %}
        {{ return(end_node('nothing new')) }}
    {% endif %}

    {% set scratch = create_scratch(sql, {'logic': logic}) %}
    {% do insert_select(scratch, sql) %}
    {% do swap_in(scratch, this, own is not none) %}
    {{ return(end_node('rebuilt')) }}
{% endmaterialization %}
