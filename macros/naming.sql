{# A layer is a database: its name is the prefix and the layer, with nothing of dbt's target in it. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ setting('prefix') ~ (custom_schema_name or 'meta') | trim }}
{%- endmacro %}


{# The model dds_event_v is the relation dds.event_v. #}
{% macro generate_alias_name(custom_alias_name=none, node=none) -%}
    {%- if custom_alias_name -%}
        {{ custom_alias_name | trim }}
    {%- elif node.resource_type == 'model' -%}
        {{ modules.re.sub('^(stg|ods|dds|dm|meta)_', '', node.name) ~ ('_v' ~ node.version if node.version else '') }}
    {%- else -%}
        {{ node.name }}
    {%- endif -%}
{%- endmacro %}


{# A table of the bookkeeping database, which hooks need before any model has run. #}
{% macro meta_table(name) %}
    {{ return('`' ~ target.schema ~ '`.`' ~ name ~ '`') }}
{% endmacro %}


{% macro our_databases() %}
    {% set prefix = setting('prefix') %}
    {% set names = [] %}
    {% for layer in ['meta', 'stg', 'ods', 'dds', 'dm', 'ref', 'history', 'audit'] %}
        {% do names.append(prefix ~ layer) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
