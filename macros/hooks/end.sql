{# Runs after the last node: records the run, and drops the stored failures of tests that now pass. #}
{% macro end_run(results) %}
    {% if execute and results and flags.WHICH in ['build', 'run', 'seed', 'snapshot', 'test', 'retry'] %}
        {% set prefix = setting('prefix') %}
        {% set ours = fetch(
            "select database, name from system.tables where database in " ~ in_list([prefix ~ 'audit', prefix ~ 'dm'])
            ~ " and comment like '%[clickstream%'"
        ) | map('join', '.') | list %}

        {% set rows = [] %}
        {% for result in results if result.node.resource_type != 'operation' %}
            {% set node = result.node %}
            {% do rows.append([node.name, node.resource_type | string, result.status | string, result.execution_time]) %}
            {% if node.resource_type == 'test' and result.status == 'pass' and node.schema ~ '.' ~ node.alias in ours %}
                {% do drop_table('`' ~ node.schema ~ '`.`' ~ node.alias ~ '`') %}
            {% endif %}
        {% endfor %}

        {% if prefix ~ 'dm.pipeline_runs' in ours %}
            {% set record %}
                insert into `{{ prefix }}dm`.pipeline_runs
                select
                    '{{ invocation_id }}',
                    toDateTime64('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S.%f") }}', 3, 'UTC'),
                    now64(3),
                    '{{ flags.WHICH }}',
                    {{ 'true' if flags.FULL_REFRESH else 'false' }},
                    node.1, node.2, node.3, round(node.4, 3)
                from system.one
                array join JSONExtract({{ literal(tojson(rows)) }}, 'Array(Tuple(String, String, String, Float64))') as node
            {% endset %}
            {% do run(record) %}
        {% endif %}
    {% endif %}
    {{ return('') }}
{% endmacro %}
