{% macro run(sql) %}
    {% do adapter.execute(sql) %}
{% endmacro %}


{% macro fetch(sql) %}
    {{ return(adapter.execute(sql, fetch=true)[1].rows) }}
{% endmacro %}


{# The dates in a query's one column, as text. #}
{% macro fetch_days(sql) %}
    {{ return(clickstream.fetch('select toString(*) from (' ~ sql ~ ')' ~ clickstream.settings_clause()) | map(attribute=0) | list) }}
{% endmacro %}


{# Any text as a SQL string. #}
{% macro literal(text) %}
    {{ return("'" ~ text | string | replace('\\', '\\\\') | replace("'", "\\'") ~ "'") }}
{% endmacro %}


{# Names or dates of our own making, as the right side of IN. An empty list matches nothing. #}
{% macro in_list(values) %}
    {{ return("('" ~ values | join("', '") ~ "')" if values else '(null)') }}
{% endmacro %}


{% macro date_array(days) %}
    {{ return('cast(' ~ days ~ ", 'Array(Date)')") }}
{% endmacro %}


{#
  The settings that travel with a model's SELECT, so that the profile needs none.

  Without join_use_nulls the missing side of an outer join reads 0 and '', not NULL. A backfill writes hundreds
  of days in one block. A repeated write must not be taken for a retry. Compiling short queries to machine code
  costs more than it saves. FINAL reads each day as a stream of its own, and past the two-level threshold each
  stream takes 256 hash tables.
#}
{% macro settings_clause(more={}) %}
    {% set settings = {
        'join_use_nulls': 1, 'max_partitions_per_insert_block': 0, 'insert_deduplicate': 0, 'async_insert': 0,
        'compile_expressions': 0, 'compile_aggregate_expressions': 0, 'compile_sort_description': 0,
        'group_by_two_level_threshold_bytes': 400000000,
    } %}
    {{ return('\nsettings ' ~ clickstream.assignments(dict(settings, **more))) }}
{% endmacro %}


{% macro assignments(settings) -%}
    {% for name, value in settings.items() %}{{ ', ' if not loop.first }}{{ name }} = {{ clickstream.literal(value) if value is string and value[:1] != "'" else value }}{% endfor %}
{%- endmacro %}


{# The [name, type] of each column that a query returns. #}
{% macro describe(sql, settings={}) %}
    {% set columns = [] %}
    {% for row in clickstream.fetch('describe (\n' ~ sql ~ '\n)' ~ clickstream.settings_clause(settings)) %}
        {# A comparison of a LowCardinality column is LowCardinality too, which no table may hold. #}
        {% do columns.append([row[0], modules.re.sub('^LowCardinality[(]((?!.*String).*)[)]$', '\\1', row[1])]) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
