{#
  The ledger holds what each reader (a model or a test) has absorbed: for each input, its units and the
  stamp that each unit had. A unit is a batch of STG, stamped with its row count, or a day of a
  day-partitioned table, stamped with the number of its last write. Work is whatever has another stamp
  now, so no clock and no offset is trusted.

  Work is claimed before the write and marked done after it. What a killed run claimed stays open.
  Rows belong to one generation of the table; a rebuild starts a new one.

  A `progress` argument is {'reader': ..., 'generation': ...}.
#}

{% macro ledger_of(progress) -%}
    {{ meta_table('ledger') }} final
    where reader = '{{ progress.reader }}' and generation = '{{ progress.generation }}'
{%- endmacro %}


{% macro into_ledger() -%}
    insert into {{ meta_table('ledger') }} (reader, generation, input, unit, stamp, done, run)
{%- endmacro %}


{# The rows that would claim a reader's work. `stamps` is a query of (input, unit, stamp). A unit that is gone gets the stamp 0. #}
{% macro claims_on(progress, stamps, differs='now != seen') -%}
    select '{{ progress.reader }}', '{{ progress.generation }}', input, unit, now, false, '{{ this_run() }}'
    from (
        select input, unit, maxIf(stamp, is_now) as now, maxIf(stamp, not is_now) as seen, min(done) as closed
        from (
            select input, unit, stamp, true as done, 1 as is_now from ({{ stamps }})
            union all
            select input, unit, stamp, done, 0 from {{ ledger_of(progress) }}
        )
        group by input, unit
    )
    where {{ differs }} or not closed
{%- endmacro %}


{% macro claim_work(progress, stamps, differs='now != seen') %}
    {% do run(into_ledger() ~ ' ' ~ claims_on(progress, stamps, differs)) %}
{% endmacro %}


{% macro finish_work(progress, only='true') %}
    {% set finish %}
        {{ into_ledger() }}
        select reader, generation, input, unit, stamp, true, run
        from {{ ledger_of(progress) }} and not done and run = '{{ this_run() }}' and {{ only }}
    {% endset %}
    {% do run(finish) %}
{% endmacro %}


{% macro reopen_work(condition) %}
    {% set reopen %}
        {{ into_ledger() }}
        select reader, generation, input, unit, stamp, false, '' from {{ meta_table('ledger') }} final where {{ condition }}
    {% endset %}
    {% do run(reopen) %}
{% endmacro %}


{# Generations that no table carries any more, and all but the newest of each test. #}
{% macro stale_generations() %}
    {% set stale %}
        select distinct generation
        from {{ meta_table('ledger') }}
        where generation not in (
            select extract(comment, 'generation=(\\w+)') from system.tables
            where database in {{ in_list(written_databases()) }} and name not like '%\\_\\_build\\_%'
            union all
            select argMax(generation, written_at) from {{ meta_table('ledger') }}
            where startsWith(reader, 'test.') group by reader
        )
    {% endset %}
    {{ return(fetch(stale) | map(attribute=0) | list) }}
{% endmacro %}


{# They do no harm, and a delete rewrites every part, so they are left until there are many. #}
{% macro forget_generations(generations) %}
    {% for table in ['ledger', 'definition'] if generations | length > 100 %}
        {% do run('alter table ' ~ meta_table(table) ~ ' delete where generation in ' ~ in_list(generations)) %}
    {% endfor %}
{% endmacro %}


{% macro record_definition(progress, sql) %}
    {% do run(
        'insert into ' ~ meta_table('definition') ~ " select '" ~ progress.reader ~ "', '" ~ progress.generation ~ "', " ~ literal(sql)
    ) %}
{% endmacro %}


{% macro recall_definition(generation) %}
    {{ return(fetch('select any(sql) from ' ~ meta_table('definition') ~ " where generation = '" ~ generation ~ "'")[0][0]) }}
{% endmacro %}


{% macro new_progress(relation) %}
    {% set reader = relation.schema ~ '.' ~ relation.identifier %}
    {{ return({'reader': reader, 'generation': local_md5(reader ~ invocation_id)[:16]}) }}
{% endmacro %}
