{{ config(alias='delivery_daily', materialized='daily', partition_by='day', order_by='table_name, batch_id') }}
{{ after_sources('ods_') }}

{% for topic in declarations() %}
    select
        day,
        toLowCardinality('{{ topic.table }}') as table_name,
        batch_id,
        error,
        count() as deliveries,
        sumMapIf(map(rejected_load_id, toUInt64(1)), error != '') as rejected_by_load,
        minMapIf(map(rejected_load_id, rejected_line), error != '') as first_line_by_load
    from {{ topic.log_relation }} final
    where {{ changed('day') }}
    group by day, batch_id, error
    {{ 'union all' if not loop.last }}
{% endfor %}
