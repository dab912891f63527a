{# A table that commands and hooks write to. Its SELECT gives only the columns. It gains new ones, and is never emptied. #}
{% materialization stored, adapter='clickhouse' %}
    {% if not clickstream.begin_model() %}
        {% do clickstream.swap_in(clickstream.create_scratch(sql, {}), this, false) %}
        {{ return(clickstream.end_model('created')) }}
    {% endif %}

    {% set present = clickstream.describe('select * from ' ~ this) | map('first') | list %}
    {% for name, type in clickstream.describe(sql) if name not in present %}
        {% do clickstream.alter_table(this, 'add column if not exists `' ~ name ~ '` ' ~ type, everywhere=true) %}
    {% endfor %}
    {{ return(clickstream.end_model('kept')) }}
{% endmaterialization %}
