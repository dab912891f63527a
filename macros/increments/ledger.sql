{#
  The ledger holds what each reader (a model or a test) has processed: for each input, its units and the
  watermark that each unit had. A unit is a batch of STG, whose watermark is its row count, or a day of a
  day-partitioned table, whose watermark is the number of its last write. Work is whatever has another watermark
  now, so no clock and no offset is trusted.

  Work is claimed before the write and marked done after it. What a killed run claimed stays open.
  Rows belong to one generation of the table; a rebuild starts a new one.

  A `progress` argument is {'reader': ..., 'generation': ...}.
#}

{% macro progress_of(relation, generation=none) %}
    {% set reader = clickstream.name_of(relation) %}
    {{ return({'reader': reader, 'generation': generation or local_md5(reader ~ invocation_id)[:16]}) }}
{% endmacro %}


{% macro ledger_of(progress) -%}
    {{ clickstream.meta_table('ledger') }} final
    where reader = '{{ progress.reader }}' and generation = '{{ progress.generation }}'
{%- endmacro %}


{% macro write_ledger(rows) %}
    {% do clickstream.run(
        'insert into ' ~ clickstream.meta_table('ledger') ~ ' (reader, generation, input, unit, watermark, done, run)'
        ~ ' settings async_insert = 0 ' ~ rows
    ) %}
{% endmacro %}


{# The rows that would claim a reader's work. `watermarks` is a query of (input, unit, watermark). A unit that is gone gets 0. #}
{% macro claims_on(progress, watermarks, differs='now != seen') -%}
    select '{{ progress.reader }}', '{{ progress.generation }}', input, unit, now, false, '{{ clickstream.this_run() }}'
    from (
        select input, unit, maxIf(watermark, is_now) as now, maxIf(watermark, not is_now) as seen, min(done) as closed
        from (
            select input, unit, watermark, true as done, 1 as is_now from ({{ watermarks }})
            union all
            select input, unit, watermark, done, 0 from {{ clickstream.ledger_of(progress) }}
        )
        group by input, unit
    )
    where {{ differs }} or not closed
{%- endmacro %}


{% macro claim_work(progress, watermarks, differs='now != seen') %}
    {% do clickstream.write_ledger(clickstream.claims_on(progress, watermarks, differs)) %}
{% endmacro %}


{% macro finish_work(progress, only='true') %}
    {% do clickstream.write_ledger(
        'select reader, generation, input, unit, watermark, true, run from ' ~ clickstream.ledger_of(progress)
        ~ " and not done and run = '" ~ clickstream.this_run() ~ "' and " ~ only
    ) %}
{% endmacro %}


{% macro reopen_work(condition) %}
    {% do clickstream.write_ledger(
        "select reader, generation, input, unit, watermark, false, '' from " ~ clickstream.meta_table('ledger') ~ ' final where ' ~ condition
    ) %}
{% endmacro %}


{% macro record_definition(progress, sql) %}
    {% do clickstream.run(
        'insert into ' ~ clickstream.meta_table('definition') ~ " select '" ~ progress.reader ~ "', '" ~ progress.generation ~ "', " ~ clickstream.literal(sql)
    ) %}
{% endmacro %}


{% macro recall_definition(generation) %}
    {{ return(clickstream.fetch('select any(sql) from ' ~ clickstream.meta_table('definition') ~ " where generation = '" ~ generation ~ "'")[0][0]) }}
{% endmacro %}
