{#
  The body of a `_fates` model: what became of a table's accepted deliveries, counted on the day of their
  key's winner. The winner is worked out again here, from the log, and a test holds the ODS table against it.

  `timed` is for a table whose rows have a time and a version of their own.
#}
{% macro fates_of_deliveries(table, timed) -%}
    select
        winning_day as day,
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
            {%- if timed %}
            {%- set rank = precedence('key_version', 'cancels', 'place') %}
            -- Three argMax of plain values take half the time of one of a tuple.
            argMax(key_time, {{ rank }}) as winner_time,
            argMax(cancels, {{ rank }}) as is_cancelled,
            argMax(received_at, {{ rank }}) as winner_received_at,
            toDate(winner_time, {{ zone() }}) as winning_day,
            toDate(min(received_at), {{ zone() }}) > winning_day as is_late,
            greatest(dateDiff('second', winner_time, min(received_at)), 0) as lag_seconds,
            min(key_time) != max(key_time) as has_moved,
            -- A hash of the version above a hash of the content: more contents than versions is a conflict.
            groupArray(bitShiftLeft(cityHash64(key_version, cancels), 32) + content_hash) as contents,
            delivered > 1
            and arrayUniq(contents) > arrayUniq(arrayMap(c -> bitShiftRight(c, 32), contents)) as has_rival_contents
            {%- else %}
            -- The last to be received wins.
            max(day) as winning_day,
            false as is_cancelled,
            max(received_at) as winner_received_at,
            false as is_late,
            toInt64(0) as lag_seconds,
            false as has_moved,
            min(content_hash) != max(content_hash) as has_rival_contents
            {%- endif %}
        from {{ deliveries_of(table) }} final
        prewhere {{ may_be_in('key', deliveries_of(table), changed('day')) }}
        where error = ''
        group by key
    )
    group by winning_day
{%- endmacro %}
