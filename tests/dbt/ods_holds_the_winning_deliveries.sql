{{ config(meta={'dagster': {'ref': {'name': 'dds_gate_v'}}}) }}
{{ behind_the_gate() }}

-- The `_fates` models pick each key's winner from the log. ODS must hold those very deliveries, and no other.
with sides as (
    {% for table in ods_tables() %}
        {{ 'union all' if not loop.first }}
        select day as found_on, '{{ table }}' as table_name, checksum as in_log, 0 as in_table
        from {{ ref('ods_' ~ table ~ '_fates') }}
        where {{ changed('day') }}
    {% endfor %}

    {% for table, key, day in [
        ['browser_event', 'event_id', 'event_date'], ['hit', 'WatchID', 'EventDate'], ['order', 'order_id', 'order_date'],
    ] %}
        union all
        select {{ day }}, '{{ table }}', 0, sum(cityHash64({{ key }}, received_at))
        from {{ ref('ods_' ~ table ~ '_v') }}
        where {{ changed(day) }}
        group by {{ day }}
    {% endfor %}

    {% for table, key in [
        ['location_event', 'event_id'], ['device_by_click', 'click_id'], ['geo_by_click', 'click_id'],
    ] %}
        union all
        select won_on, '{{ table }}', 0, sum(cityHash64({{ key }}, last_received_at))
        from (
            select {{ key }}, max(received_date) as won_on, max(received_at) as last_received_at
            from {{ ref('ods_' ~ table) }}
            where {{ may_be_in(key, ref('ods_' ~ table), changed('received_date')) }}
            group by {{ key }}
        )
        group by won_on
        having {{ changed('won_on') }}
    {% endfor %}
)

select found_on, table_name
from sides
group by found_on, table_name
having sum(in_log) != sum(in_table)
