{{ config(
    materialized='daily', alias='period_visitors', partition_by='period_start', meta={'dirty_days': 'starts_of_periods'}
) }}

{% for period, start in periods().items() %}
    select
        toLowCardinality('{{ period }}') as period,
        {{ start }}(event_date) as period_start,
        uniqExact(client_id) as visitors
    from {{ ref('dds_session_part') }}
    where {{ changed(start ~ '(event_date)') }}
    group by period_start
    {{ 'union all' if not loop.last }}
{% endfor %}
