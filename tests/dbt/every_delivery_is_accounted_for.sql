{{ config(meta={'dagster': {'ref': {'name': 'dds_gate_v'}}}) }}
{{ behind_the_gate() }}

-- Every row of an absorbed batch is in the log of deliveries, and the log invents none. Then each day's
-- deliveries add up to their fates: current, cancelled, superseded or rejected.
with batches as (
    {% for table, raw in ods_tables().items() %}
        select '{{ table }}' as table_name, batch_id, count() as in_stg, 0 as absorbed, 0 as logged
        from {{ source('stg', raw) }}
        group by batch_id
        union all
    {% endfor %}

    select splitByChar('.', reader)[2], unit, 0, stamp, 0
    from {{ meta_table('ledger') }} final
    where input = 'stg' and done and generation in (
            select extract(comment, 'generation=(\\w+)') from system.tables
            where database = '{{ ref('ods_hit').schema }}' and name in {{ in_list(ods_tables()) }}
        )

    union all

    select toString(table_name), batch_id, 0, 0, deliveries
    from {{ ref('ods_delivery_daily') }}
),

fates as (
    select toString(table_name) as table_name, deliveries as logged, 0 as explained
    from {{ ref('ods_delivery_daily') }}

    union all

    select toString(table_name), 0, current_rows + cancelled_rows + superseded_rows
    from {{ ref('ods_key_daily') }}

    {% for table in ods_tables() %}
        union all
        select '{{ table }}', 0, count() from {{ ref('ods_' ~ table ~ '_errors') }}
    {% endfor %}
)

-- A batch may still be growing, or STG may have been trimmed since.
select table_name, toString(batch_id) as batch, sum(absorbed) as expected, sum(logged) as found
from batches
group by table_name, batch_id
having found < expected or (found > sum(in_stg) and sum(in_stg) >= expected)

union all

select table_name, 'all', sum(logged), sum(explained)
from fates
group by table_name
having sum(logged) != sum(explained)
