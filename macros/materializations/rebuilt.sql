{# A small table that is written whole, and only when its SQL or one of its inputs has changed. #}
{% materialization rebuilt, adapter='clickhouse' %}
    {% set own = clickstream.begin_model() %}
    {% set properties = {'logic': clickstream.logic_hash(sql), 'inputs': clickstream.inputs_hash(sql, clickstream.inputs_of(sql))} %}
    {% if clickstream.is_current(own, properties) %}
        {{ return(clickstream.end_model('nothing new')) }}
    {% endif %}

    {% set scratch = clickstream.create_scratch(sql, properties) %}
    {% do clickstream.insert_select(scratch, sql) %}
    {% do clickstream.swap_in(scratch, this, own) %}
    {{ return(clickstream.end_model('rebuilt')) }}
{% endmaterialization %}
