{{ config(alias='key_daily', materialized='rebuilt', order_by='day, table_name') }}
{{ after_sources('ods_') }}

-- Each table is counted apart, so that a week of re-sent orders does not make a week of events be counted again.
{% for topic in declarations() %}
    select
        toLowCardinality('{{ topic.table }}') as table_name,
        *
    from {{ topic.accounting_relation }}
    {{ 'union all' if not loop.last }}
{% endfor %}
