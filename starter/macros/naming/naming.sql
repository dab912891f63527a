{#
  This project's names. dbt looks for these two macros in the root project only, so a project that installs the
  package keeps its own naming, and gets databases such as analytics_dds.
#}

{# A layer is a database: the prefix and the layer. The profile's schema is the prefix and `dm`. #}
{% macro clickhouse__generate_schema_name(custom_schema_name, node) -%}
    {{ target.schema.removesuffix('dm') ~ custom_schema_name | trim if custom_schema_name else target.schema }}
{%- endmacro %}


{# The model dm_cities_daily is the relation dm.cities_daily. #}
{% macro clickhouse__generate_alias_name(custom_alias_name, node) -%}
    {%- set layer = (node.config.get('schema') or 'dm') ~ '_' if node.resource_type == 'model' and not custom_alias_name else '' -%}
    {{ default__generate_alias_name(custom_alias_name, node).strip().removeprefix(layer) }}
{%- endmacro %}
