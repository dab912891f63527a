{# The steps that our materializations share. #}

{# Refuses the configs that would be ignored, runs the pre-hooks, and returns the state of the model's table, or none. #}
{% macro begin_model(refused=[]) %}
    {% for name in refused + ['unique_key', 'incremental_strategy', 'inserts_only', 'sql_header', 'sharding_key'] if config.get(name) %}
        {% do clickstream.refuse('materialized=' ~ config.get('materialized') ~ ' does not take the config `' ~ name ~ '`.') %}
    {% endfor %}
    {% if 'MergeTree' not in config.get('engine', 'MergeTree') %}
        {% do clickstream.refuse('materialized=' ~ config.get('materialized') ~ ' needs an `engine` of the MergeTree family.') %}
    {% endif %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
    {{ return(clickstream.inspect([clickstream.name_of(this)]).get(clickstream.name_of(this))) }}
{% endmacro %}


{# `message` is what dbt prints beside the model: "nothing new", "3 days", "rebuilt". #}
{% macro end_model(message) %}
    {% set relation = this.incorporate(type='table') %}
    {% do apply_grants(relation, config.get('grants'), should_revoke=true) if config.get('grants') %}
    {% do persist_docs(relation, model, for_relation=false) if config.persist_column_docs() %}
    {% if config.persist_relation_docs() %}
        {% set comment = model.description ~ ' ' ~ clickstream.marker(clickstream.inspect([clickstream.name_of(this)])[clickstream.name_of(this)].properties) %}
        {% do clickstream.run('alter table ' ~ this ~ ' ' ~ clickstream.on_cluster() ~ ' modify comment ' ~ clickstream.literal(comment)) %}
    {% endif %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {% do store_raw_result('main', message=message, code='OK', rows_affected=none) %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}


{# Whether the table was built with these properties. One that wasn't is rebuilt whole, so old and new logic never share it. #}
{% macro is_current(own, properties) %}
    {{ return(own and own.properties and dict(own.properties, **properties) == own.properties and not should_full_refresh()) }}
{% endmacro %}


{# An empty table for the model's next version, with the columns of its SELECT and the adapter's table configs. #}
{% macro create_scratch(sql, properties) %}
    {% do get_assert_columns_equivalent(sql) if config.get('contract').enforced %}
    {% set scratch, columns = clickstream.scratch_for(this), [] %}
    {% for name, type in clickstream.describe(clickstream.narrow(sql, 'false'), config.get('query_settings', {})) %}
        {% if config.get('materialized') == 'daily' and name == config.get('partition_by') and type != 'Date' %}
            {% do clickstream.refuse("partition_by of a daily model must be of type Date, but '" ~ name ~ "' is " ~ type ~ '.') %}
        {% endif %}
        {% do columns.append([name, type ~ codec_clause(model.columns.get(name, {}).get('codec'))]) %}
    {% endfor %}
    {% set clauses = order_cols('order by') ~ primary_key_clause('primary key') ~ partition_cols('partition by') ~ ttl_config('ttl') %}
    {% do clickstream.create_table(scratch, columns, clauses, config.get('engine', 'MergeTree'), properties, settings=config.get('settings', {})) %}
    {% do add_index_and_projections(scratch) %}
    {% do clickstream.check_still_the_writer() %}
    {{ return(scratch) }}
{% endmacro %}


{# The model's own insert is the one that dbt keeps in target/run. #}
{% macro insert_select(table, sql, where='true') %}
    {% set insert = 'insert into ' ~ table ~ ' select * from (\n' ~ sql ~ '\n) where ' ~ where
        ~ clickstream.settings_clause(config.get('query_settings', {})) %}
    {% do write(insert) if config.get('materialized') != 'ods' %}
    {% do clickstream.run(insert) %}
{% endmacro %}


{% macro counted(number, one, many) %}
    {{ return(number ~ ' ' ~ (one if number == 1 else many)) }}
{% endmacro %}
