{#
  A `daily` model holds exactly the rows that its SELECT gives over all of history. It fails when a day
  depends on another day, on the clock or on chance, and when someone edits the table. It costs a rebuild.
#}
{% test equals_rebuild(model) %}
    {% set rebuild = 'select * from ' ~ model %}
    {% if execute and flags.WHICH in ['build', 'test', 'retry'] %}
        {% set found = fetch(
            'select sql from ' ~ meta_table('definition') ~ " where generation = (select extract(comment, 'generation=(\\\\w+)')"
            ~ " from system.tables where database = '" ~ model.schema ~ "' and name = '" ~ model.identifier ~ "') limit 1"
        ) %}
        {% if not found %}
            {% do refuse('equals_rebuild needs a model that has been built with materialized=daily, which ' ~ model ~ ' is not.') %}
        {% endif %}
        {% set rebuild = narrow(found[0][0], 'true') %}
    {% endif %}

    select row, if(sum(side) > 0, 'only in the table', 'only in a rebuild') as problem
    from (
        select toString(tuple(*)) as row, 1 as side from {{ model }}
        union all
        select toString(tuple(*)), -1 from (
            {{ rebuild }}
        )
    )
    group by row
    having sum(side) != 0
{% endtest %}
