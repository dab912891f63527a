{# Runs after the last node: records the run, and keeps the rows of each of our tests that fails until it passes. #}
{% macro end_run(results) %}
    {% if clickstream.is_writing() and results and clickstream.selects_ours() %}
        {% set audit, runs = clickstream.layer('audit'), clickstream.layer('dm') ~ '.pipeline_runs' %}
        {% set present = clickstream.fetch(
            "select concat(database, '.', name) from system.tables where database in " ~ clickstream.in_list([audit, clickstream.layer('dm')])
        ) | map(attribute=0) | list %}

        {% set rows = [] %}
        {% for result in results if result.node.resource_type != 'operation' %}
            {% set node = result.node %}
            {% do rows.append([node.name, node.resource_type | string, result.status | string, result.execution_time]) %}
            {% if node.resource_type == 'test' and node.package_name == 'clickstream' and result.status in ['pass', 'warn', 'fail'] %}
                {% set table = '`' ~ audit ~ '`.`' ~ node.alias ~ '`' %}
                {% do clickstream.drop_table(table) if clickstream.name_of(table) in present %}
                {% if result.status != 'pass' %}
                    {% do clickstream.run('create database if not exists `' ~ audit ~ '` ' ~ clickstream.on_cluster()) %}
                    {% do clickstream.create_table(table, clickstream.describe(node.compiled_code)) %}
                    {% do clickstream.run('insert into ' ~ table ~ ' select * from (\n' ~ node.compiled_code ~ '\n)') %}
                {% endif %}
            {% endif %}
        {% endfor %}

        {% set record %}
            insert into `{{ clickstream.layer('dm') }}`.pipeline_runs
            select
                '{{ invocation_id }}',
                toDateTime64('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S.%f") }}', 3, 'UTC'),
                now64(3),
                '{{ flags.WHICH }}',
                {{ 'true' if flags.FULL_REFRESH else 'false' }},
                node.1, node.2, node.3, round(node.4, 3)
            from system.one
            array join JSONExtract({{ clickstream.literal(tojson(rows)) }}, 'Array(Tuple(String, String, String, Float64))') as node
        {% endset %}
        {% do clickstream.run(record) if runs in present %}
        {% for message in clickstream.run_state().gates.values() | sum(start=[]) %}
            {% do log(message, info=true) %}
        {% endfor %}
    {% endif %}
    {{ return('') }}
{% endmacro %}
