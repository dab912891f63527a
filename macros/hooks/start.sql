{# Runs before any node: checks that this run may write, and clears what an earlier one left. #}
{% macro start_run() %}
    {% if clickstream.is_writing() and clickstream.selects_ours() %}
        {% if invocation_args_dict.get('empty') %}
            {% do clickstream.refuse(
                '--empty would empty tables and histories that cannot be rebuilt, so nothing was written. '
                ~ 'Select only models of your own, or build under another prefix.'
            ) %}
        {% endif %}
        {% do clickstream.check_declarations() %}
        {% set tables = {} %}
        {% set found = clickstream.fetch(
            'select database, name, engine, comment from system.tables where database in ' ~ clickstream.in_list(clickstream.our_databases())
        ) %}
        {% for database, name, _, comment in found %}
            {% do tables.update({database ~ '.' ~ name: clickstream.properties_in(comment)}) %}
        {% endfor %}
        {% do clickstream.sync_replicas(found) %}
        {% do clickstream.claim_databases(tables) %}
        {% if flags.WHICH != 'test' %}
            {% do clickstream.check_zone(tables) %}
            {% do clickstream.require_a_chosen_zone(tables) %}
            {# Stop a full refresh before its first write, rather than at the ODS table whose raw data is gone. #}
            {% for topic in clickstream.declarations() if flags.FULL_REFRESH and tables.get(clickstream.name_of(topic.ods_relation)) %}
                {% set progress = clickstream.progress_of(topic.ods_relation, tables[clickstream.name_of(topic.ods_relation)].generation) %}
                {% do clickstream.refuse_lost_batches(clickstream.batch_status(progress, topic), topic) %}
            {% endfor %}
            {% do clickstream.become_the_writer() %}
            {% do clickstream.refuse_unfinished_loads(tables) %}
            {% do clickstream.purge_erased() %}
        {% endif %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{# A run of the project's other models is none of our business. #}
{% macro selects_ours() %}
    {% for id in selected_resources if id in graph.nodes %}
        {% set node = graph.nodes[id] %}
        {{ return(true) if node.package_name == 'clickstream' or node.config.materialized in ['ods', 'daily', 'rebuilt', 'stored'] }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{% macro check_declarations() %}
    {% set topics = clickstream.declarations() %}
    {% for setting_name, given, known in [
        ['topics', clickstream.setting('topics'), topics | map(attribute='topic') | list],
        ['sources', clickstream.setting('sources').replace(',', ' ').split(), topics | map(attribute='source') | select | unique | sort],
    ] %}
        {% for name in given if name not in known %}
            {% do clickstream.refuse('The setting ' ~ setting_name ~ " names '" ~ name ~ "', which is none of " ~ known | join(', ') ~ '.') %}
        {% endfor %}
    {% endfor %}

    {% set listed = graph.nodes['model.clickstream.dds_source_event_v'].depends_on.nodes %}
    {% set read = graph.nodes.values() | selectattr('unique_id', 'in', listed) | map(attribute='depends_on.nodes') | sum(start=[]) %}
    {% for topic in topics if not topic.id.startswith('source.clickstream.') and topic.id not in read %}
        {% do clickstream.refuse(
            'No listed model reads the topic ' ~ topic.topic ~ '. Add the one that calls typed_messages() on it to the var '
            ~ '`source_models` in dbt_project.yml.'
        ) %}
    {% endfor %}
{% endmacro %}


{# Dates are cut in the reporting zone when ODS is written, so a new zone needs every table written again. #}
{% macro check_zone(tables) %}
    {% set wanted = clickstream.setting('timezone') %}
    {% if not clickstream.fetch('select count() from system.time_zones where time_zone = ' ~ clickstream.zone())[0][0] %}
        {% do clickstream.refuse("The setting timezone is '" ~ wanted ~ "', which is not a zone that ClickHouse knows.") %}
    {% endif %}
    {% for built in tables.values() | select | map(attribute='zone') | select if built != wanted and not flags.FULL_REFRESH %}
        {% do clickstream.refuse(
            "This warehouse reports in " ~ built ~ ", but the setting timezone is " ~ wanted
            ~ ". Set it back, or run `dbt build --full-refresh` to change the zone."
        ) %}
    {% endfor %}
{% endmacro %}
