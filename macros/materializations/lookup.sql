{# A ClickHouse dictionary over the model's SELECT, keyed by `unique_key`. The adapter's own would write
   the password to target/, and would not tell its readers when the contents change. #}
{% materialization lookup, adapter='clickhouse' %}
    {% do begin_node() %}
    {% set own, inputs = survey(sql) %}
    {% set login = adapter.get_credentials({}) %}
    {% set logic = fingerprint(sql, inputs) %}
    {% set source %}
        clickhouse(user {{ literal(login.user) }} password {{ literal(login.password) }} query {{ literal(sql) }})
    {% endset %}
    {% set ddl %}
        create or replace dictionary {{ this }} {{ on_cluster() }} (
            {% for name, type in describe(sql) %}`{{ name }}` {{ type }}{{ ',' if not loop.last }}{% endfor %}
        )
        primary key {{ config.require('unique_key') }}
        source({{ source }})
        layout(complex_key_hashed())
        lifetime(0)
        comment {{ tag_comment({'logic': logic}) }}
    {% endset %}
    {# Always written: a hash of the password has no place in a comment, and the password may have changed. #}
    {% do run(ddl) %}
    {{ return(end_node('unchanged' if is_current(own, logic) else 'created', 'dictionary')) }}
{% endmaterialization %}
