{{ config(
    materialized='daily',
    partition_by='day',
    order_by='table_name',
    meta={'dirty_days': 'days_of_earlier_deliveries'},
) }}

-- Each key's winner is worked out again here, from the log, and a test holds the ODS tables against it.
{% for table in ods_tables() %}
    select
        winning_day as day,
        toLowCardinality('{{ table }}') as table_name,
        countIf(not is_cancelled) as current_rows,
        countIf(is_cancelled) as cancelled_rows,
        toUInt64(sum(delivered - 1)) as superseded_rows,
        countIf(has_moved) as identity_conflicts,
        countIf(has_rival_contents) as version_conflicts,
        countIf(not is_cancelled and is_late) as late_rows,
        sumIf(lag_seconds, not is_cancelled) as total_lag_seconds,
        maxIf(lag_seconds, not is_cancelled) as max_lag_seconds,
        sum(cityHash64(key, winner_received_at)) as checksum
    from (
        select
            key,
            count() as delivered,
            -- noqa: disable=layout.indent
            {% if table in ['browser_event', 'hit', 'order'] %}
                argMax((key_time, cancels, received_at), {{ precedence('key_version', 'cancels', 'place') }}) as winner,
                toDate(winner.1, {{ zone() }}) as winning_day,
                winner.2 as is_cancelled,
                winner.3 as winner_received_at,
                toDate(min(received_at), {{ zone() }}) > winning_day as is_late,
                greatest(dateDiff('second', winner.1, min(received_at)), 0) as lag_seconds,
                min(key_time) != max(key_time) as has_moved,
                -- A hash of the version above a hash of the content: more contents than versions is a conflict.
                groupArray(bitShiftLeft(cityHash64(key_version, cancels), 32) + content_hash) as contents,
                delivered > 1
                and arrayUniq(contents) > arrayUniq(arrayMap(c -> bitShiftRight(c, 32), contents)) as has_rival_contents
            {% else %}
                -- Context has no version and no time of its own, so the last to be received wins.
                max(day) as winning_day,
                false as is_cancelled,
                max(received_at) as winner_received_at,
                false as is_late,
                toInt64(0) as lag_seconds,
                false as has_moved,
                min(content_hash) != max(content_hash) as has_rival_contents
            {% endif %}
        from {{ deliveries_of(table) }} final
        prewhere key in (select key from {{ deliveries_of(table) }} where {{ changed('day') }})
        where error = ''
        group by key
    )
    group by winning_day
    {{ 'union all' if not loop.last }}
{% endfor %}
