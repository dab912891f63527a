{# Run a statement. #}
{% macro run(sql) %}
    {% do adapter.execute(sql) %}
{% endmacro %}


{# Run a query and return its rows. #}
{% macro fetch(sql) %}
    {{ return(adapter.execute(sql, fetch=true)[1].rows) }}
{% endmacro %}


{# Any text as a SQL string. #}
{% macro literal(text) %}
    {{ return("'" ~ text | string | replace('\\', '\\\\') | replace("'", "\\'") ~ "'") }}
{% endmacro %}


{# Names or dates of our own making, as the right side of IN. An empty list matches nothing. #}
{% macro in_list(values) %}
    {{ return("('" ~ values | join("', '") ~ "')" if values else '(null)') }}
{% endmacro %}


{# The [name, type] of each column that a query returns. #}
{% macro describe(sql) %}
    {% set columns = [] %}
    {% for row in fetch('describe (\n' ~ sql ~ '\n)') %}
        {# A comparison of a LowCardinality column is LowCardinality too, which no table may hold. #}
        {% do columns.append([row[0], modules.re.sub('^LowCardinality[(]((?!.*String).*)[)]$', '\\1', row[1])]) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
