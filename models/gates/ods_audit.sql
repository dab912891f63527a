{{ config(
    schema='ods', alias='audit', materialized='daily', partition_by='day', meta={'dirty_days': 'days_of_arrival'}
) }}
{{ after_sources('ods_') }}

-- The accounting picks each key's winner from the log. ODS must hold those very deliveries, and no other.
with sides as (
    {% for topic in declarations() %}
        select day, '{{ topic.table }}' as table_name, current_rows + cancelled_rows as winners, checksum, 1 as side
        from {{ topic.accounting_relation }}
        where {{ changed('day') }}

        union all

        select won_on, '{{ topic.table }}', count(), sum(cityHash64(winner_key, last_received_at)), -1
        from (
            {% if 'time' in topic %}
                select {{ topic.key }} as winner_key, {{ topic.day }} as won_on, received_at as last_received_at
                from {{ topic.current_relation }}
            {% else %}
                select {{ topic.key }} as winner_key, max(received_date) as won_on, max(received_at) as last_received_at
                from {{ topic.ods_relation }}
                where received_date >= {{ first_changed_day() }}
                    and received_date not in (
                        select day from {{ topic.accounting_relation }}
                        group by day
                        having min(first_day) > {{ last_changed_day() }}
                    )
                    and {{ may_be_in(topic.key, topic.ods_relation, changed('received_date')) }}
                group by winner_key
            {% endif %}
        )
        where {{ changed('won_on') }}
        group by won_on
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    day,
    table_name,
    sumIf(winners, side = 1) as keys_in_log,
    sumIf(winners, side = -1) as keys_in_table
from sides
group by day, table_name
having sumIf(checksum, side = 1) != sumIf(checksum, side = -1)
