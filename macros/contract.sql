{# The event sources that are on: each one's name, the relation that speaks the contract's words, and its columns' types. #}
{% macro event_sources() %}
    {% set sources = [] %}
    {% for topic in clickstream.declarations() if 'events' in topic and topic.is_on %}
        {% set node = graph.nodes.values() | selectattr('name', 'eq', topic.events.get('model')) | first %}
        {% if 'model' in topic.events and (not node or node.unique_id not in model.depends_on.nodes) %}
            {% do clickstream.refuse('Add the model ' ~ topic.events.model ~ ' to the var `source_models` in dbt_project.yml.') %}
        {% endif %}
        {% set relation = node.relation_name if node else topic.current_relation %}
        {% set types = dict(clickstream.fetch('select name, type from system.columns where ' ~ clickstream.is_one_of([clickstream.name_of(relation)], 'table')) | map('list')) %}
        {% for name in ['event_id', 'event_time', 'event_date'] if types and name not in types %}
            {% do clickstream.refuse(relation ~ ' must have the column ' ~ name ~ ', as every event source does.') %}
        {% endfor %}
        {% set standing = '(select * from ' ~ relation ~ ' where not ifNull(' ~ topic.cancels ~ ', 0))' if 'cancels' in topic and not node %}
        {% do sources.append({'name': topic.source, 'relation': standing or relation, 'types': types}) %}
    {% endfor %}
    {{ return(sources) }}
{% endmacro %}


{# A column that has the right type is passed on as it is, so that a filter on it reaches the table. #}
{% macro as_contract_column(column, types) -%}
    {%- if column.name not in types -%}
        defaultValueOfTypeName({{ clickstream.literal(column.data_type) }})
    {%- else -%}
        {{ column.name if types[column.name] == column.data_type else 'cast(' ~ column.name ~ ' as ' ~ column.data_type ~ ')' }}
    {%- endif -%}
{%- endmacro %}
