{{ config(alias='delivery_daily', materialized='daily', partition_by='day', order_by='table_name, batch_id') }}
{{ after_sources('ods_') }}

{% for topic in declarations() %}
    select
        day,
        toLowCardinality('{{ topic.table }}') as table_name,
        batch_id,
        error,
        count() as deliveries
    from {{ topic.log_relation }} final
    where {{ changed('day') }}
    group by day, batch_id, error
    {{ 'union all' if not loop.last }}
{% endfor %}
