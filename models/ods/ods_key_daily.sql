{{ config(materialized='rebuilt', order_by='day, table_name') }}

-- Each table's fates are kept apart, so that a week of re-sent orders does not make a week of events be counted again.
{% for table in ods_tables() %}
    select
        toLowCardinality('{{ table }}') as table_name,
        *
    from {{ ref('ods_' ~ table ~ '_fates') }}
    {{ 'union all' if not loop.last }}
{% endfor %}
