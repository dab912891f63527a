{# All table DDL passes through here, so this file alone knows about clusters. #}

{% macro on_cluster() %}
    {{ return('on cluster ' ~ literal(target.cluster) if target.cluster else '') }}
{% endmacro %}


{# Replicas find each other by the table's UUID. A path made of its name, which many servers have as their
   default, would not survive an EXCHANGE. ClickHouse Cloud replicates plain engines itself. #}
{% macro table_engine(engine) %}
    {% if not target.cluster or 'MergeTree' not in engine %}
        {{ return(engine) }}
    {% endif %}
    {% set name, _, arguments = engine.partition('(') %}
    {% set replica = "'/clickhouse/tables/{uuid}/{shard}', '{replica}'" %}
    {{ return('Replicated' ~ name ~ '(' ~ replica ~ (', ' ~ arguments if arguments.strip(' )') else ')')) }}
{% endmacro %}


{# Wait until this replica has all that the others wrote to a table. #}
{% macro sync_replica(relation) %}
    {% if target.cluster %}
        {% do run('system sync replica ' ~ relation ~ ' lightweight') %}
    {% endif %}
{% endmacro %}


{# `columns` holds [name, type and options] pairs; `extra` is projections and indexes. #}
{% macro create_table(relation, columns, engine='MergeTree', order_by=none, partition_by=none, tag={}, extra=none, settings={}) %}
    {% set ddl %}
        create table if not exists {{ relation }} {{ on_cluster() }} (
            {% for name, type in columns %}`{{ name }}` {{ type }}{{ ',' if extra or not loop.last }}
            {% endfor %}{{ extra or '' }}
        )
        engine = {{ table_engine(engine) }}
        {% if partition_by %}partition by {{ partition_by }}{% endif %}
        order by ({{ order_by if order_by is string else (order_by or []) | join(', ') }})
        {# A replicated table would drop a block that equals an earlier one, as a repeated write does. #}
        settings allow_nullable_key = 1, replicated_deduplication_window = 0{% for name, value in settings.items() %}, {{ name }} = {{ value }}{% endfor %}
        comment {{ tag_comment(tag) }}
    {% endset %}
    {% do run(ddl) %}
{% endmacro %}


{# SYNC waits for the queries that still use the table. #}
{% macro drop_table(relation) %}
    {% do run('drop table if exists ' ~ relation ~ ' ' ~ on_cluster() ~ ' sync') %}
{% endmacro %}


{# Put a finished table in the place of another in one step: a reader sees the old one or the new one. #}
{% macro swap_in(finished, relation, exists) %}
    {% if exists %}
        {% do run('exchange tables ' ~ finished ~ ' and ' ~ relation ~ ' ' ~ on_cluster()) %}
        {% do drop_table(finished) %}
    {% else %}
        {% do run('rename table ' ~ finished ~ ' to ' ~ relation ~ ' ' ~ on_cluster()) %}
    {% endif %}
{% endmacro %}


{# The comment of each of our objects marks it as ours and says how it was built. It moves with the
   data through an EXCHANGE or a backup, which a row in another table would not. #}
{% macro tag_comment(tag={}) -%}
    '[clickstream{% for name, value in tag.items() %} {{ name }}={{ value }}{% endfor %}]'
{%- endmacro %}


{% macro read_tag(comment) %}
    {% set found = modules.re.search('\\[clickstream([^\\]]*)\\]', comment or '') %}
    {{ return(dict(modules.re.findall('(\\w+)=(\\S+)', found.group(1))) if found else none) }}
{% endmacro %}
