{#
  Two builds must not both write, and a killed one must not leave a lock behind. So there is no lock:
  the build that started last is the writer.

  Every write reaches its table through a scratch table. A build checks that it is the writer after it
  has made one, and a new build drops all scratch tables after it has signed in. Either the older build
  sees the newer one, or its scratch table is taken away before it can publish.
#}

{% macro this_run() %}
    {{ return((invocation_id | replace('-', ''))[:16]) }}
{% endmacro %}


{# What the nodes of a run know together. `graph` is the one object that they all share. #}
{% macro run_state() %}
    {{ return(graph.setdefault('clickstream ' ~ invocation_id, {'is_writer': false, 'gates': {}})) }}
{% endmacro %}


{% macro scratch_for(relation, suffix='') %}
    {{ return((relation | string)[:-1] ~ '__build_' ~ clickstream.this_run() ~ suffix ~ '`') }}
{% endmacro %}


{# Seeds and snapshots, which dbt writes itself, have this as their pre-hook. #}
{% macro check_still_the_writer() %}
    {% if execute and clickstream.run_state().is_writer and clickstream.fetch('select argMax(run, (build_number, run)) from ' ~ clickstream.meta_table('build'))[0][0] != clickstream.this_run() %}
        {% do clickstream.refuse('A later dbt run has taken over this warehouse, so this one stops. The later run does its work.') %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro become_the_writer() %}
    {% do clickstream.run_state().update(is_writer=true) %}
    {% do clickstream.sync_replica(clickstream.meta_table('build')) %}
    {% do clickstream.sync_replica(clickstream.meta_table('ledger')) %}
    {% do clickstream.run(
        'insert into ' ~ clickstream.meta_table('build') ~ ' (build_number, run) select '
        ~ "greatest(max(build_number) + 1, toUInt64(toUnixTimestamp64Micro(now64(6)))), '" ~ clickstream.this_run() ~ "' from "
        ~ clickstream.meta_table('build')
    ) %}

    {% set databases = clickstream.in_list((clickstream.our_databases() + graph.nodes.values() | map(attribute='schema') | list) | unique | list) %}
    {# Tables that take inserts go first: dropping one waits for its insert, even that of a killed client.
       dbt's snapshot would reuse the work table that a killed one left. #}
    {% set leftovers = clickstream.fetch(
        "select '`' || database || '`.`' || name || '`' from system.tables where database in " ~ databases
        ~ " and (match(name, '__build_[0-9a-f]{16}') or database = '" ~ clickstream.layer('history') ~ "' and match(name, '__(snapshot_upsert|dbt_tmp)$')"
        ~ " and splitByString('__', name)[1] in (select name from system.tables where database = '" ~ clickstream.layer('history') ~ "'))"
        ~ " order by engine != 'Null', engine != 'MaterializedView'"
    ) %}
    {% set stale %}
        select distinct generation from {{ clickstream.meta_table('ledger') }}
        where generation not in (
            select extract(comment, 'generation=(\\w+)') from system.tables
            where database in {{ databases }} and name not like '%\\_\\_build\\_%'
            union all
            select argMax(generation, written_at) from {{ clickstream.meta_table('ledger') }}
            where startsWith(reader, 'test.') group by reader
        )
    {% endset %}
    {% set stale = clickstream.fetch(stale) | map(attribute=0) | list %}
    {% do clickstream.check_still_the_writer() %}

    {% for (table,) in leftovers %}
        {% do clickstream.drop_table(table) %}
    {% endfor %}
    {# Generations that no table carries do no harm, and a delete rewrites every part, so they are left until there are many. #}
    {% for table in ['ledger', 'definition'] if stale | length > 100 %}
        {% do clickstream.alter_table(clickstream.meta_table(table), 'delete where generation in ' ~ clickstream.in_list(stale)) %}
    {% endfor %}
{% endmacro %}
