{{ config(schema='ods', alias='faults_v') }}

with logged as (
    select toString(table_name) as name, day, batch_id, error, deliveries from {{ ref('ods_delivery_daily') }}
),

batches as (
    {% for topic in declarations() %}
        select '{{ topic.table }}' as name, batch_id, count() as in_stg, 0 as processed, 0 as in_log
        from {{ topic.raw_relation }}
        group by batch_id
        union all
    {% endfor %}

    select splitByChar('.', reader)[2], unit, 0, watermark, 0
    from {{ meta_table('ledger') }} final
    where input = 'stg' and done and generation in (
            select extract(comment, 'generation=(\\w+)') from system.tables
            where database = '{{ layer('ods') }}' and name in (select ods_table from {{ ref('stg_topics') }})
        )

    union all

    select name, batch_id, 0, 0, deliveries from logged
),

accepted as (
    select name, day, toInt64(deliveries) as unexplained from logged
    where error = ''

    union all

    select toString(table_name), day, -toInt64(current_rows + cancelled_rows + superseded_rows)
    from {{ ref('ods_key_daily') }}
),

faults as (
    -- Every row of a processed batch is in the log, and the log invents none. A batch may still be growing, or STG
    -- may have been trimmed since. A batch's id is the time of its insert.
    select
        name,
        'unaccounted deliveries' as fault,
        toDate(fromUnixTimestamp64Micro(toInt64(batch_id)), {{ zone() }}) as found_on,
        abs(toInt64(sum(in_log)) - toInt64(sum(processed))) as size
    from batches
    group by name, batch_id
    having sum(in_log) < sum(processed) or (sum(in_log) > sum(in_stg) and sum(in_stg) >= sum(processed))

    union all

    -- Each accepted delivery is current, cancelled or superseded, though maybe on another day.
    select name, 'unaccounted deliveries', max(day), abs(sum(unexplained))
    from accepted
    group by name
    having sum(unexplained) != 0

    union all

    select table_name, 'wrong winners', day, toUInt64(greatest(abs(toInt64(keys_in_log) - toInt64(keys_in_table)), 1))
    from {{ ref('ods_audit') }}
)

select
    name as table_name,
    name in {{ in_list(declarations() | selectattr('source') | map(attribute='table') | list) }} as is_of_events,
    fault || ' in ods.' || name as cause,
    found_on as day,
    size as bad_rows,
    'If only some models were run, run them all. Else write it again from STG: dbt build --full-refresh' as way_back
from faults
