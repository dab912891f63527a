-- noqa: disable=layout.indent
{{ config(alias='source_event_v') }}
{{ after_sources() }}

-- One branch for each event source that is on. A source gives only the columns that it has, and the types of all
-- come from this model's YAML.
{% for source in event_sources() %}
    select
        toLowCardinality('{{ source.name }}') as source,
        {% for column in model.columns.values() if column.name != 'source' %}
            {{ as_contract_column(column, source.types) }} as {{ column.name }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ source.relation }}
    {{ 'union all' if not loop.last }}
{% endfor %}
