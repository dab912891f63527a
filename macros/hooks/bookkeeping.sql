{# A database becomes ours when we find it empty, but for the project's own models. Any other is never written to. #}
{% macro claim_databases(tables) %}
    {% set claims = clickstream.fetch(
        'select database, id from ' ~ clickstream.meta_table('warehouse') ~ ' order by created_at'
    ) if tables.get(clickstream.name_of(clickstream.meta_table('warehouse'))) is not none else [] %}
    {% set unclaimed = clickstream.our_databases() | reject('in', claims | map(attribute=0) | list) | list %}
    {# `dbt clone` runs no hook, and leaves tables that carry our mark beside views and seeds that don't. #}
    {% set is_clone = tables.values() | reject('none') | list %}
    {% set teams = graph.nodes.values() | rejectattr('package_name', 'eq', none if is_clone else 'clickstream') | map(attribute='relation_name') | list %}
    {% for name, properties in tables.items() if properties is none and name.split('.')[0] in unclaimed %}
        {% set database, table = name.split('.', 1) %}
        {% do clickstream.refuse(
            "The database " ~ database ~ " holds someone else's table " ~ table ~ ", so nothing was written. "
            ~ "Choose a prefix for our databases, for example CLICKSTREAM_PREFIX=clickstream_."
        ) if '`' ~ database ~ '`.`' ~ table ~ '`' not in teams %}
    {% endfor %}

    {% for database in unclaimed %}
        {% do clickstream.run('create database if not exists `' ~ database ~ '` ' ~ clickstream.on_cluster()) %}
    {% endfor %}
    {% do clickstream.create_bookkeeping(tables) %}
    {% if unclaimed %}
        {% set id = claims[0][1] if claims else invocation_id | replace('-', '') %}
        {% do clickstream.run('insert into ' ~ clickstream.meta_table('warehouse') ~ ' (id, database) select ' ~ clickstream.literal(id) ~ ', arrayJoin(' ~ unclaimed ~ ')') %}
    {% endif %}
    {% do clickstream.migrate_from_format_1(tables) if tables.get(clickstream.name_of(clickstream.meta_table('ledger'))) == {} %}
{% endmacro %}


{# The tables that the hooks themselves need. They are described as the source `meta`. #}
{% macro create_bookkeeping(tables) %}
    {% set now = "DateTime64(6, 'UTC') default now64(6)" %}
    {% for name, columns, engine, order_by in [
        ['warehouse', [['id', 'String'], ['database', 'String'], ['created_at', now]], 'MergeTree', 'database'],
        ['build', [['build_number', 'UInt64'], ['run', 'String'], ['started_at', now]], 'MergeTree', 'build_number'],
        ['definition', [['reader', 'String'], ['generation', 'String'], ['sql', 'String']], 'MergeTree', 'reader'],
        ['ledger', [
            ['reader', 'LowCardinality(String)'], ['generation', 'LowCardinality(String)'],
            ['input', 'LowCardinality(String)'], ['unit', 'UInt64'], ['watermark', 'UInt64'], ['done', 'Bool'],
            ['run', 'LowCardinality(String)'], ['written_at', now],
        ], 'ReplacingMergeTree', 'reader, generation, input, unit'],
        ['removal', [
            ['table_name', 'String'], ['batch_id', 'UInt64'], ['reason', 'String'],
            ['rows_removed', 'UInt64'], ['rows_left', 'UInt64'], ['removed_at', now],
        ], 'MergeTree', 'table_name, batch_id'],
    ] if clickstream.name_of(clickstream.meta_table(name)) not in tables %}
        {% do clickstream.create_table(clickstream.meta_table(name), columns, 'order by (' ~ order_by ~ ')', engine, {'format': 2}) %}
    {% endfor %}
{% endmacro %}


{# Each step can be repeated, and the last records that all are done. #}
{% macro migrate_from_format_1(tables) %}
    {% for (name,) in clickstream.fetch("select name from system.dictionaries where database = '" ~ clickstream.layer('dds') ~ "' and comment like '[clickstream%'") %}
        {% do clickstream.run('drop dictionary `' ~ clickstream.layer('dds') ~ '`.`' ~ name ~ '` ' ~ clickstream.on_cluster() ~ ' sync') %}
    {% endfor %}
    {% for name, properties in tables.items() if properties and name.startswith(clickstream.layer('ods') ~ '.') and name.endswith(('_fates', '_errors')) %}
        {% do clickstream.drop_table('`' ~ name | replace('.', '`.`', 1) ~ '`') %}
    {% endfor %}
    {% do clickstream.alter_table(clickstream.meta_table('ledger'), 'rename column if exists stamp to watermark', everywhere=true) %}
    {% do clickstream.set_properties(clickstream.meta_table('ledger'), {'format': 2}) %}
{% endmacro %}
