{#
  Two layers hold the same rows, by id and by content, so a lost row and an extra one cannot cancel out.
  `columns` maps each column of `lower` to its name in `upper`; the first is the id.

  A checksum for each day finds the days that differ, and only those are compared row by row.
#}
{% test same_rows(model, lower, upper, columns, day) %}
    with sides as (
        {% for relation, names, side in [[lower, columns.keys() | list, 1], [upper, columns.values() | list, -1]] %}
            select
                {{ day }} as found_on,
                {{ names[0] }} as id,
                cityHash64(tuple({{ names | join(', ') }})) as content,
                {{ side }} as side
            from {{ relation }}
            where {{ changed(day) }}
            {{ 'union all' if loop.first }}
        {% endfor %}
    )

    select found_on, id, if(sum(side) > 0, 'missing', 'extra') as problem
    from sides
    where found_on in (
        select found_on from sides
        group by found_on
        having sumIf(content, side = 1) != sumIf(content, side = -1)
    )
    group by found_on, id, content
    having sum(side) != 0
{% endtest %}
