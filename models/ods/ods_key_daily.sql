{{ config(alias='key_daily', materialized='rebuilt', order_by='day, table_name') }}
{{ after_sources('ods_') }}

-- Each table is counted apart, so that a week of re-sent orders does not make a week of events be counted again.
{% for topic in declarations() %}
    select
        toLowCardinality('{{ topic.table }}') as table_name,
        day,
        {% for name in [
            'current_rows', 'cancelled_rows', 'superseded_rows', 'identity_conflicts', 'version_conflicts', 'late_rows',
            'total_lag_seconds',
        ] %}
            sum({{ name }}) as {{ name }},
        {% endfor %}
        max(max_lag_seconds) as max_lag_seconds,
        sum(checksum) as checksum
    from {{ topic.accounting_relation }}
    group by day
    {{ 'union all' if not loop.last }}
{% endfor %}
