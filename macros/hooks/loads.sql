{#
  Stops a build that would take part of a file into the marts. STG may hold a load's rows only while
  meta.load calls it `loaded`; clickstream/warehouse/loads.py removes all others.
#}
{% macro refuse_unfinished_loads(tables) %}
    {% set unfinished = 'select load_id from ' ~ clickstream.meta_table('load') ~ " final where state != 'loaded'" %}
    {% if clickstream.name_of(clickstream.meta_table('load')) in tables and clickstream.fetch(unfinished ~ ' limit 1') %}
        {% for topic in clickstream.declarations() if clickstream.name_of(topic.raw_relation) in tables %}
            {% for (load_id,) in clickstream.fetch(
                'select load_id from (select load_id, count() as size from ' ~ topic.raw_relation ~ ' group by load_id) '
                ~ 'where size > 0 and load_id in (' ~ unfinished ~ ')'
            ) %}
                {% do clickstream.refuse(
                    'STG holds rows of the unfinished load ' ~ load_id ~ '. If it is still running, build after it. '
                    ~ 'Otherwise load the file again, or run `clickstream unload ' ~ load_id ~ '`.'
                ) %}
            {% endfor %}
        {% endfor %}
    {% endif %}
{% endmacro %}
