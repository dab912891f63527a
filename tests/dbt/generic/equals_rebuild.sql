{#
  A `daily` model holds exactly the rows that its SELECT gives over all of history. It fails when a day
  depends on another day, on the clock or on chance, and when someone edits the table. It costs a rebuild.
#}
{% test equals_rebuild(model) %}
    {% set rebuild = 'select * from ' ~ model %}
    {% if clickstream.is_writing() %}
        {% set table = clickstream.inspect([clickstream.name_of(model)]).values() | first %}
        {% if not table or not table.day or 'raw' in table.properties %}
            {% do clickstream.refuse('equals_rebuild needs a model that has been built with materialized=daily, which ' ~ model ~ ' is not.') %}
        {% endif %}
        {% set rebuild = clickstream.narrow(clickstream.recall_definition(table.properties.generation), 'true') %}
    {% endif %}

    select row, if(sum(side) > 0, 'only in the table', 'only in a rebuild') as problem
    from (
        select toString(tuple(*)) as row, 1 as side from {{ model }}
        union all
        select toString(tuple(*)), -1 from (
            {{ rebuild }}
        )
        {{- clickstream.settings_clause() }}
    )
    group by row
    having sum(side) != 0
{% endtest %}
