{# A database becomes ours when we find it empty. One that held anything else is never written to. #}
{% macro claim_databases(tables) %}
    {% set present = [] %}
    {% for database, name, comment in tables if database == target.schema and '[clickstream' in (comment or '') %}
        {% do present.append(name) %}
    {% endfor %}
    {% set claims = fetch(
        'select database, id from ' ~ meta_table('warehouse') ~ ' order by created_at'
    ) if 'warehouse' in present else [] %}
    {% set claimed = claims | map(attribute=0) | list %}

    {% for database, name, comment in tables if database not in claimed and '[clickstream' not in (comment or '') %}
        {% do refuse(
            "The database " ~ database ~ " holds someone else's table " ~ name ~ ", so nothing was written. "
            ~ "Choose a prefix for our databases, for example CLICKSTREAM_PREFIX=clickstream_."
        ) %}
    {% endfor %}

    {% do create_bookkeeping(present) %}
    {% set unclaimed = our_databases() | reject('in', claimed) | list %}
    {% if unclaimed %}
        {% set id = claims[0][1] if claims else invocation_id | replace('-', '') %}
        {% do run(
            'insert into ' ~ meta_table('warehouse') ~ ' (id, database) select ' ~ literal(id)
            ~ ', arrayJoin(' ~ unclaimed ~ ')'
        ) %}
    {% endif %}
{% endmacro %}


{# The tables that the hooks themselves need. They are described as the source `meta`. #}
{% macro create_bookkeeping(present) %}
    {% set now = "DateTime64(6, 'UTC') default now64(6)" %}
    {% for name, columns, engine, order_by in [
        ['warehouse', [['id', 'String'], ['database', 'String'], ['created_at', now]], 'MergeTree', 'database'],
        ['build', [['build_number', 'UInt64'], ['run', 'String'], ['started_at', now]], 'MergeTree', 'build_number'],
        ['definition', [['reader', 'String'], ['generation', 'String'], ['sql', 'String']], 'MergeTree', 'reader'],
        ['ledger', [
            ['reader', 'LowCardinality(String)'], ['generation', 'LowCardinality(String)'],
            ['input', 'LowCardinality(String)'], ['unit', 'UInt64'], ['stamp', 'UInt64'], ['done', 'Bool'],
            ['run', 'LowCardinality(String)'], ['written_at', now],
        ], 'ReplacingMergeTree', 'reader, generation, input, unit'],
        ['removal', [
            ['table_name', 'String'], ['batch_id', 'UInt64'], ['reason', 'String'],
            ['rows_removed', 'UInt64'], ['rows_left', 'UInt64'], ['removed_at', now],
        ], 'MergeTree', 'table_name, batch_id'],
    ] if name not in present %}
        {% do create_table(meta_table(name), columns, engine, order_by) %}
    {% endfor %}
{% endmacro %}
