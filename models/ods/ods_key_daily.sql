{{ config(
    materialized='daily',
    partition_by='day',
    order_by='table_name',
    meta={'dirty_days': 'days_of_earlier_deliveries'},
) }}

-- The winner is worked out here again, from the log, and a test holds each ODS table against it.

{% for table in ods_tables() %}
    select
        winner.7 as day,
        toLowCardinality('{{ table }}') as table_name,
        countIf(not winner.2) as current_rows,
        countIf(winner.2) as cancelled_rows,
        toUInt64(sum(delivered - 1)) as superseded_rows,
        countIf(has_moved) as identity_conflicts,
        countIf(has_rival_contents) as version_conflicts,
        countIf(not winner.2 and toDate(first_received_at, {{ zone() }}) > day) as late_rows,
        sumIf(lag_seconds, not winner.2) as total_lag_seconds,
        maxIf(lag_seconds, not winner.2) as max_lag_seconds,
        sum(cityHash64(key, winner.6)) as checksum
    from (
        select
            key,
            max((key_version, cancels, received_at, ingest_ts, place, delivery_id, log.day, key_time)) as winner,
            count() as delivered,
            min(received_at) as first_received_at,
            greatest(dateDiff('second', winner.8, first_received_at), 0) as lag_seconds,
            min(key_time) != max(key_time) as has_moved,
            uniqExact(key_version, cancels, content_hash) > uniqExact(key_version, cancels) as has_rival_contents
        from {{ deliveries_of(table) }} as log final
        prewhere key in (select key from {{ deliveries_of(table) }} where {{ changed('day') }}) and error = ''
        group by key
    )
    group by day
    {{ 'union all' if not loop.last }}
{% endfor %}
