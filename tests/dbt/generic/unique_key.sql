{#
  Deduplication: no two rows share these columns.

  With `day`, only the days written since the last pass are read. A key that does not include its day
  needs `across_days`, which looks those days' keys up in all of history.
#}
{% test unique_key(model, columns, day=none, across_days=false) %}
{% call clickstream.on_changed_days() %}
    {% set key = columns | join(', ') %}

    select {{ key }}, count() as copies{% if day %}, arrayJoin(groupUniqArray({{ day }})) as found_on{% endif %}
    from {{ model }}
    {% if across_days %}
        where ({{ key }}) in (
            select {{ key }} from {{ model }}
            where ({{ key }}) in (select {{ key }} from {{ model }} where {{ clickstream.changed(day) }})
            group by {{ key }}
            having count() > 1
        )
    {% elif day %}
        -- Counting hashes is several times cheaper than grouping keys, and nearly always settles it.
        where {{ clickstream.changed(day) }}
            and (select count() != uniqExact(cityHash64(tuple({{ key }}))) from {{ model }} where {{ clickstream.changed(day) }})
    {% endif %}
    group by {{ key }}
    having copies > 1
{% endcall %}
{% endtest %}
