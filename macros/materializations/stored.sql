{# A table that commands and hooks write to. Its SELECT gives only the columns. dbt never drops or empties it. #}
{% materialization stored, adapter='clickhouse' %}
    {% do begin_node() %}
    {% if survey(none)[0] %}
        {{ return(end_node('kept')) }}
    {% endif %}
    {% do create_table(this, describe(sql), config.get('engine') or 'MergeTree', config.get('order_by')) %}
    {{ return(end_node('created')) }}
{% endmaterialization %}
