{{ config(materialized='daily', partition_by='day', order_by='table_name, batch_id') }}

{% for table in ods_tables() %}
    select
        day,
        toLowCardinality('{{ table }}') as table_name,
        batch_id,
        error,
        count() as deliveries
    from {{ deliveries_of(table) }} final
    where {{ changed('day') }}
    group by day, batch_id, error
    {{ 'union all' if not loop.last }}
{% endfor %}
