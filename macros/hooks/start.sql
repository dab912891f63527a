{# Runs before any node: checks that this run may write, and clears what an earlier one left. #}
{% macro start_run() %}
    {% if execute and flags.WHICH in ['build', 'run', 'seed', 'snapshot', 'test', 'retry'] %}
        {% set tables = fetch(
            'select database, name, comment from system.tables where database in ' ~ in_list(our_databases())
        ) %}
        {% do claim_databases(tables) %}
        {% if flags.WHICH != 'test' %}
            {% do check_zone(tables) %}
            {% if flags.FULL_REFRESH %}
                {% do check_raw_is_whole(tables) %}
            {% endif %}
            {% do take_over() %}
            {% do refuse_unfinished_loads() %}
            {% do purge_erased() %}
        {% endif %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{# Dates are cut in the reporting zone when ODS is written, so a new zone needs every table written again. #}
{% macro check_zone(tables) %}
    {% set wanted = setting('timezone') %}
    {% if not fetch('select count() from system.time_zones where time_zone = ' ~ zone())[0][0] %}
        {% do refuse("The setting timezone is '" ~ wanted ~ "', which is not a zone that ClickHouse knows.") %}
    {% endif %}
    {% for _, _, comment in tables if ' zone=' in (comment or '') and not flags.FULL_REFRESH %}
        {% set built = (read_tag(comment) or {}).get('zone', wanted) %}
        {% if built != wanted %}
            {% do refuse(
                "This warehouse reports in " ~ built ~ ", but the setting timezone is " ~ wanted
                ~ ". Set it back, or run `dbt build --full-refresh` to change the zone."
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Stop a full refresh before its first write, rather than at the ODS table whose raw data is gone. #}
{% macro check_raw_is_whole(tables) %}
    {% for database, name, comment in tables if ' raw=' in (comment or '') and '__build_' not in name %}
        {% set tag = read_tag(comment) %}
        {% do refuse_lost_batches(batch_status(database ~ '.' ~ name, tag.generation, tag.raw), tag.raw) %}
    {% endfor %}
{% endmacro %}
