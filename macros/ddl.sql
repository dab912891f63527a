{# All our table DDL passes through here, so this file alone knows about clusters. #}

{% macro on_cluster() %}
    {{ return('on cluster ' ~ clickstream.literal(target.cluster) if target.cluster else '') }}
{% endmacro %}


{# Replicas find each other by the table's UUID. A path made of its name, which many servers have as their
   default, would not survive an EXCHANGE. ClickHouse Cloud replicates plain engines itself. #}
{% macro table_engine(engine='MergeTree') %}
    {% if not target.cluster or engine.startswith('Replicated') %}
        {{ return(engine) }}
    {% endif %}
    {% set name, _, arguments = engine.partition('(') %}
    {% set replica = "'/clickhouse/tables/{uuid}/{shard}', '{replica}'" %}
    {{ return('Replicated' ~ name ~ '(' ~ replica ~ (', ' ~ arguments if arguments.strip(' )') else ')')) }}
{% endmacro %}


{# Wait until this replica has all that the others wrote to a table. ClickHouse Cloud has replicas without a cluster. #}
{% macro sync_replica(relation) %}
    {% do clickstream.run('system sync replica ' ~ relation ~ ' lightweight') if target.cluster or clickstream.run_state().get('is_shared') %}
{% endmacro %}


{# A run starts from all that was written through any replica: it reads watermarks from this one's system.parts. #}
{% macro sync_replicas(tables) %}
    {% for database, name, engine, _ in tables if engine.startswith(('Replicated', 'Shared')) and '__' not in name %}
        {% do clickstream.run_state().update(is_shared=true) if engine.startswith('Shared') %}
        {% do clickstream.sync_replica('`' ~ database ~ '`.`' ~ name ~ '`') %}
    {% endfor %}
{% endmacro %}


{# Ends when every replica has done it, whatever the profile says. By default a server refuses to drop or replace
   more than 50 GB. Replicas pass changes of data on themselves; `everywhere` is for a change of the definition. #}
{% macro alter_table(relation, action, everywhere=false) %}
    {% do clickstream.run(
        'alter table ' ~ relation ~ ' ' ~ (clickstream.on_cluster() ~ ' ' if everywhere else '') ~ action
        ~ ' settings alter_sync = 2, mutations_sync = 2, max_partition_size_to_drop = 0'
    ) %}
{% endmacro %}


{# `columns` holds [name, type and options] pairs, `extra` projections and indexes, `clauses` the keys and TTL. #}
{% macro create_table(relation, columns, clauses='order by ()', engine='MergeTree', properties={}, extra=none, settings={}) %}
    {% set ddl %}
        create table if not exists {{ relation }} {{ clickstream.on_cluster() }} (
            {% for name, type in columns %}`{{ name }}` {{ type }}{{ ',' if extra or not loop.last }}
            {% endfor %}{{ extra or '' }}
        )
        engine = {{ clickstream.table_engine(engine) }}
        {{ clauses }}
        {# A replicated table would drop a block that equals an earlier one, as a repeated write does. #}
        settings {{ clickstream.assignments(dict({'allow_nullable_key': 1, 'replicated_deduplication_window': 0}, **settings)) }}
        comment '{{ clickstream.marker(properties) }}'
    {% endset %}
    {% do clickstream.run(ddl) %}
{% endmacro %}


{# SYNC waits for the queries that still use the table. By default a server refuses to drop more than 50 GB. #}
{% macro drop_table(relation) %}
    {% do clickstream.run('drop table if exists ' ~ relation ~ ' ' ~ clickstream.on_cluster() ~ ' sync settings max_table_size_to_drop = 0') %}
{% endmacro %}


{# Put a finished table in the place of another in one step: a reader sees the old one or the new one. #}
{% macro swap_in(finished, relation, exists) %}
    {% if exists %}
        {% do clickstream.run('exchange tables ' ~ finished ~ ' and ' ~ relation ~ ' ' ~ clickstream.on_cluster()) %}
        {% do clickstream.drop_table(finished) %}
    {% else %}
        {% do clickstream.run('rename table ' ~ finished ~ ' to ' ~ relation ~ ' ' ~ clickstream.on_cluster()) %}
    {% endif %}
{% endmacro %}


{# A table's comment marks it as ours and holds its properties: how it was built. It moves with the data
   through an EXCHANGE or a backup, which a row in another table would not. #}
{% macro marker(properties={}) -%}
    [clickstream{% for name, value in properties.items() %} {{ name }}={{ value }}{% endfor %}]
{%- endmacro %}


{% macro set_properties(relation, properties) %}
    {% do clickstream.alter_table(relation, "modify comment '" ~ clickstream.marker(properties) ~ "'", everywhere=true) %}
{% endmacro %}


{% macro properties_in(comment) %}
    {% set found = modules.re.search('\\[clickstream([^\\]]*)\\]$', comment or '') %}
    {{ return(dict(modules.re.findall('(\\w+)=(\\S+)', found.group(1))) if found else none) }}
{% endmacro %}


{# A relation as system tables and the ledger spell it. #}
{% macro name_of(relation) %}
    {{ return(relation | string | replace('`', '')) }}
{% endmacro %}
