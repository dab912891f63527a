{# dbt's unit test. The adapter's learns the model's types by creating a table from it; DESCRIBE is several times quicker. #}
{% materialization unit, adapter='clickhouse' %}
    {% set types, quoted = {}, {} %}
    {% for name, type in describe(sql) %}
        {% do types.update({name | lower: type}) %}
        {% do quoted.update({name | lower: adapter.quote(name)}) %}
    {% endfor %}

    {% set rows = config.get('expected_rows') %}
    {% set compared = [] %}
    {% for name in (rows[0] if rows else types) %}
        {% do compared.append(quoted[name | lower]) %}
    {% endfor %}
    {% call statement('main', fetch_result=true) %}
        {{ get_unit_test_sql(sql, config.get('expected_sql') or get_expected_sql(rows, types, quoted), compared) }}
    {% endcall %}
    {{ return({'relations': []}) }}
{% endmaterialization %}
