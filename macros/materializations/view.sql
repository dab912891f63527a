{# The adapter's view, tagged as ours, and left alone while its SQL and its tables' shapes are the same. #}
{% materialization view, adapter='clickhouse' %}
    {% do begin_node() %}
    {% set own, inputs = survey(sql) %}
    {% set shapes = [config.get('sql_security'), config.get('definer')] %}
    {% for _, input in inputs | dictsort %}
        {% do shapes.append(input.identity) %}
    {% endfor %}
    {% set logic = fingerprint(sql ~ shapes, {}) %}
    {% if is_current(own, logic) %}
        {{ return(end_node('unchanged', 'view')) }}
    {% endif %}

    {% set ddl = get_create_view_as_sql(this, sql) ~ '\ncomment ' ~ tag_comment({'logic': logic}) %}
    {% do check_in_charge() %}
    {% do run(ddl) %}
    {% if config.get('persist_docs') %}
        {% do persist_docs(this.incorporate(type='view'), model) %}
    {% endif %}
    {{ return(end_node('created', 'view')) }}
{% endmaterialization %}
