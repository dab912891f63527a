{#
  Removes the messages of erased people from STG, before ODS reads them. Called by the on-run-start hook.

  Each batch is read once, into an index of short hashes. It is searched only if one of them is in the register.
  What a search finds is registered too, and the next round follows it: an order to its purchase, that to its click,
  and the click to its cookie. Ids stay in a temporary table, so no statement holds one.
  `clickstream erase` finds a person through the index, and so calls this with `always`, even while nobody is erased.
#}
{% macro purge_erased(always=false) %}
    {% set topics = clickstream.prepare_purge() if always or clickstream.is_anyone_erased() else [] %}
    {{ return('') if not topics }}
    {% set register, index, progress = clickstream.meta_table('erasure'), clickstream.meta_table('erasure_index'), clickstream.meta_table('erasure_progress') %}
    {% set short_hash = clickstream.short_hash('id_hash') %}
    {# An id that was a placeholder is not in the index. #}
    {% set nobody = clickstream.fetch('select toString(sum(cityHash64(*))) from (select * from ' ~ clickstream.placeholders() ~ ')')[0][0] %}
    {% set units %}
        select 'erasure' as table_name, request_id as unit, count() as size, '' as logic from {{ register }} group by unit
        {%- for topic in topics %}
        union all select '{{ topic.raw }}', batch_id, count(), '{{ local_md5(clickstream.subjects_of(topic) ~ nobody) }}' from {{ topic.raw_relation }} group by batch_id
        {%- endfor %}
    {% endset %}
    {% for round in range(20) %}
        {% set work = clickstream.temporary('work', 'select * from (' ~ units ~ ') where (table_name, unit, size, logic) not in ' ~ progress) %}
        {% for topic in topics if topic.raw in work %}
            {% set new = "batch_id in (select unit from erasure_work where table_name = '" ~ topic.raw ~ "')" %}
            {% do clickstream.run(
                'insert into ' ~ index ~ ' select table_name, batch_id, ' ~ clickstream.short_hash(clickstream.erasure_hash('id'))
                ~ ' from (' ~ clickstream.subjects_of(topic, new, false) ~ ') array join ids || mentions as id'
            ) %}
        {% endfor %}
        {% set suspects %}
            select distinct table_name, batch_id from {{ index }}
            where (table_name, batch_id) in (select table_name, unit from erasure_work) and short_hash in (select {{ short_hash }} from {{ register }})
            union distinct
            select distinct table_name, batch_id from {{ index }}
            where {{ 'erasure' in work }} and short_hash in (select {{ short_hash }} from {{ register }} where request_id in (select unit from erasure_work))
        {% endset %}
        {% set suspected = clickstream.temporary('suspects', suspects) %}
        {% set has_more = suspected and clickstream.purge_batches(topics | selectattr('raw', 'in', suspected) | list, round) %}
        {% do clickstream.run('insert into ' ~ progress ~ ' select * from erasure_work') %}
        {{ return('') if not has_more }}
    {% endfor %}
    {% do clickstream.refuse('The purge of erased people is not finished. Build again to continue it.') %}
{% endmacro %}


{% macro is_anyone_erased() %}
    {% set register = clickstream.meta_table('erasure') %}
    {{ return(clickstream.fetch('exists ' ~ register)[0][0] and clickstream.fetch('select 1 from ' ~ register ~ ' limit 1') | length > 0) }}
{% endmacro %}


{# The topics to purge. A register of format 1 gains the columns that make it last for ever. #}
{% macro prepare_purge() %}
    {% set register = clickstream.meta_table('erasure') %}
    {% if 'leads_until' not in clickstream.fetch('describe ' ~ register) | map(attribute=0) %}
        {% do clickstream.alter_table(
            register, "add column if not exists until DateTime('UTC') default 4294967295, "
            ~ "add column if not exists leads_until DateTime('UTC') default if(kind in ('user', 'order'), 4294967295, 0)",
            everywhere=true
        ) %}
    {% endif %}
    {% for name, columns in {
        'index': {'table_name': 'LowCardinality(String)', 'batch_id': 'UInt64 codec(Delta, ZSTD(1))', 'short_hash': 'UInt64 codec(T64, LZ4)'},
        'progress': {'table_name': 'LowCardinality(String)', 'unit': 'UInt64', 'size': 'UInt64', 'logic': 'LowCardinality(String)'},
    }.items() if not clickstream.fetch('exists ' ~ clickstream.meta_table('erasure_' ~ name))[0][0] %}
        {% do clickstream.create_table(clickstream.meta_table('erasure_' ~ name), columns.items() | list, 'order by (' ~ columns | join(', ') ~ ')', 'ReplacingMergeTree') %}
    {% endfor %}
    {% set stored = clickstream.fetch('show tables from `' ~ clickstream.layer('stg') ~ '`') | map(attribute=0) | list %}
    {% set topics = clickstream.declarations() | selectattr('raw', 'in', stored) | list %}
    {% for table in [register, clickstream.meta_table('erasure_index')] + topics | map(attribute='raw_relation') | list %}
        {% do clickstream.sync_replica(table) %}
    {% endfor %}
    {{ return(topics) }}
{% endmacro %}


{# A condition on batch_id: the purge has seen this batch. A replay that arrives during a build waits for the next. #}
{% macro cleared_of_erased(raw) %}
    {% set progress = clickstream.meta_table('erasure_progress') %}
    {% set is_seen = 'batch_id in (select unit from ' ~ progress ~ " where table_name = '" ~ raw ~ "')" %}
    {{ return('(' ~ is_seen ~ ' or (select count() from ' ~ clickstream.meta_table('erasure') ~ ') = 0)' if clickstream.fetch('exists ' ~ progress)[0][0] else 'true') }}
{% endmacro %}


{# Keeps a query's rows in the temporary table erasure_<name>, and returns their table names. #}
{% macro temporary(name, sql) %}
    {% do clickstream.run('drop temporary table if exists erasure_' ~ name) %}
    {% do clickstream.run('create temporary table erasure_' ~ name ~ ' as ' ~ sql) %}
    {{ return(clickstream.fetch('select distinct table_name from erasure_' ~ name) | map(attribute=0) | list) }}
{% endmacro %}
