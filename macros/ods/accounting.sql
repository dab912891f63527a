{# Count again each day that holds a delivery of a key of the new batches, or with `is_new` none every day. #}
{% macro settle_keys(topic, tables, is_new) %}
    {% set table, log, counts = tables %}
    {% if is_new %}
        {% set new_keys = '(select key, key as ' ~ topic.key ~ ' from ' ~ log ~ " where error = '' and " ~ is_new ~ ')' %}
        {# The table has each key's last winner and its new deliveries, in fewer rows than the log. #}
        {% set days = clickstream.fetch_days(clickstream.days_where(table, topic.day, clickstream.may_be_in(topic.key, new_keys))) %}
        {% do clickstream.count_again(topic, tables, days) if days %}
        {% do clickstream.drop_moved_keys(topic, tables, days, clickstream.may_be_in('key', new_keys)) %}
    {% else %}
        {% set days = clickstream.fetch_days(clickstream.days_where(table, topic.day, 'true')) %}
        {% do clickstream.fill_days(counts, clickstream.accounting(topic, log), 'day', [clickstream.name_of(log)]) if days %}
        {% do clickstream.drop_moved_keys(topic, tables, days, 'true') %}
    {% endif %}
{% endmacro %}


{#
  ReplacingMergeTree never merges across partitions, and FINAL under a date filter does not see the other
  days. So when a repeat moves a key to another day, the day it left is written again without it.
#}
{% macro drop_moved_keys(topic, tables, days, touched) %}
    {% set table, log, counts = tables %}
    {% if days | length > 1 and clickstream.fetch('select sum(identity_conflicts) from ' ~ counts ~ ' where day in ' ~ clickstream.in_list(days))[0][0] %}
        {% set left_behind %}
            select {{ topic.key }}, arrayJoin(arrayFilter(d -> d != final_day, days)) as left_day
            from (
                select {{ topic.key }}, argMax({{ topic.day }}, precedence) as final_day, groupUniqArray({{ topic.day }}) as days
                from {{ table }}
                where {{ topic.day }} in {{ clickstream.in_list(days) }} and cityHash64({{ topic.key }}) in (
                    select cityHash64(key) as hash from {{ log }} where error = '' and day in {{ clickstream.in_list(days) }} and {{ touched }}
                    group by hash having min(day) != max(day)
                    settings max_bytes_before_external_group_by = 200000000
                )
                group by {{ topic.key }}
            )
        {% endset %}
        {% set left = clickstream.fetch_days('select distinct left_day from (' ~ left_behind ~ ')') %}
        {% set staying = 'select * from ' ~ table ~ ' where (' ~ topic.key ~ ', ' ~ topic.day ~ ') not in (' ~ left_behind ~ ')' %}
        {% do clickstream.replace_days(table, staying, topic.day, left, []) if left %}
    {% endif %}
{% endmacro %}


{# The other keys of these days were counted before, which recorded how far their deliveries reach. #}
{% macro count_again(topic, tables, days) %}
    {% set _, log, counts = tables %}
    {% set reach %}
        select arrayJoin({{ clickstream.date_array(days) }})
        union all
        select first_day + arrayJoin(range(last_day - first_day + 1)) from {{ counts }}
        where arrayExists(d -> d between first_day and last_day, {{ clickstream.date_array(days) }})
    {% endset %}
    {% do clickstream.replace_days(counts, clickstream.accounting(topic, log, reach), 'day', days, [clickstream.name_of(log)]) %}
{% endmacro %}


{#
  What became of the accepted deliveries in a log, counted on the day of their key's winner. The winner is worked
  out again here, and ods.audit holds the ODS table against it. Without a time, the last to be received wins.
  A day that was counted in slices has a row for each. `reach` is a query for the days that may hold a delivery of the
  keys in hand. Without it, the log is searched for them.
#}
{% macro accounting(topic, log, reach=none) -%}
    {%- set in_hand = clickstream.may_be_in('key', log, "error = '' and " ~ clickstream.changed('day') ~ ' and ' ~ clickstream.in_slice('key')) -%}
    {%- set searched = "error = ''" ~ (' and day in (' ~ reach ~ ')' if reach else '') -%}
    {%- set is_near = clickstream.within_reach('day', 'key', {log: 'day'}, searched) -%}
    {%- set rank = clickstream.precedence('key_version', 'cancels', 'place') -%}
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
        sum(cityHash64(key, winner_received_at)) as checksum,
        min(first_delivered_on) as first_day,
        max(last_delivered_on) as last_day
    from (
        select
            key,
            count() as delivered,
            min(day) as first_delivered_on,
            max(day) as last_delivered_on,
            {%- if 'time' in topic %}
            -- Three argMax of plain values take half the time of one of a tuple.
            argMax(key_time, {{ rank }}) as winner_time,
            argMax(cancels, {{ rank }}) as is_cancelled,
            argMax(received_at, {{ rank }}) as winner_received_at,
            toDate(winner_time, {{ clickstream.zone() }}) as winning_day,
            toDate(min(received_at), {{ clickstream.zone() }}) > winning_day as is_late,
            greatest(dateDiff('second', winner_time, min(received_at)), 0) as lag_seconds,
            min(key_time) != max(key_time) as has_moved,
            -- A hash of the version above a hash of the content: more contents than versions is a conflict.
            groupArray(bitShiftLeft(cityHash64(key_version, cancels), 32) + content_hash) as contents,
            delivered > 1
            and arrayUniq(contents) > arrayUniq(arrayMap(c -> bitShiftRight(c, 32), contents)) as has_rival_contents
            {%- else %}
            last_delivered_on as winning_day,
            false as is_cancelled,
            max(received_at) as winner_received_at,
            false as is_late,
            toInt64(0) as lag_seconds,
            false as has_moved,
            min(content_hash) != max(content_hash) as has_rival_contents
            {%- endif %}
        from {{ log }} final
        prewhere day in ({{ reach or clickstream.days_where(log, 'day', is_near ~ ' and ' ~ in_hand) }}) and {{ is_near }} and {{ in_hand }}
        where error = ''
        group by key
    )
    group by winning_day
{%- endmacro %}
