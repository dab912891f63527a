{#
  Stops a build that would take part of a file into the marts. STG may hold a load's rows only while
  meta.load calls it `loaded`; clickstream/warehouse/loads.py removes all others.
#}
{% macro refuse_unfinished_loads() %}
    {% set stg = setting('prefix') ~ 'stg' %}
    {% set tables = fetch(
        "select name from system.tables where (database, name) = ('" ~ target.schema ~ "', 'load') "
        ~ "or (database = '" ~ stg ~ "' and endsWith(name, '_raw'))"
    ) | map(attribute=0) | list %}
    {% set unfinished = 'select load_id from ' ~ meta_table('load') ~ " final where state != 'loaded'" %}
    {% if 'load' not in tables or not fetch(unfinished ~ ' limit 1') %}
        {{ return('') }}
    {% endif %}

    {% for table in tables if table != 'load' %}
        {% for (load_id,) in fetch(
            'select load_id from (select load_id, count() as size from `' ~ stg ~ '`.`' ~ table ~ '` group by load_id) '
            ~ 'where size > 0 and load_id in (' ~ unfinished ~ ')'
        ) %}
            {% do refuse(
                'STG holds rows of the unfinished load ' ~ load_id ~ '. If it is still running, build after it. '
                ~ 'Otherwise load the file again, or run `clickstream unload ' ~ load_id ~ '`.'
            ) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
