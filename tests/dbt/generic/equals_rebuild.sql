{#
  A `daily` model holds exactly the rows that its SELECT gives over all of history. It fails when a day
  depends on another day, on the clock or on chance, and when someone edits the table. It costs a rebuild.
#}
{% test equals_rebuild(model) %}
    {% set rebuild = 'select * from ' ~ model %}
    {% if execute and flags.WHICH in ['build', 'test', 'retry'] %}
        {% set table = inspect([model.schema ~ '.' ~ model.identifier]).values() | first %}
        {% if not table or not table.day or 'raw' in table.tag %}
            {% do refuse('equals_rebuild needs a model that has been built with materialized=daily, which ' ~ model ~ ' is not.') %}
        {% endif %}
        {% set rebuild = narrow(recall_definition(table.tag.generation), 'true') %}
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
