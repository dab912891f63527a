{# Progress through STG, whose unit is the batch: the rows of one INSERT. #}

{# A projection answers this, so it costs one row a batch. An insert that commits in several blocks
   shows up again each time its count grows. #}
{% macro batch_watermarks(topic, condition='true') -%}
    select 'stg' as input, batch_id as unit, count() as watermark
    from {{ topic.raw_relation }}
    group by batch_id
    having {{ condition }}
{%- endmacro %}


{#
  How many batches are `new` or have grown, the ids of those that `unload` or `erase` `removed` rows from, and how many
  have `lost` rows unexplained. A removal `is_simple` if it is small, and the log has all that the table got of its batches.
#}
{% macro batch_status(progress, topic) %}
    {% set status %}
        select
            countIf(present > processed or (is_open and present > 0)),
            arrayStringConcat(groupArrayIf(toString(unit), present < processed and removals > 0 and present >= rows_left), ' '),
            countIf(present < processed and (removals = 0 or present < rows_left)),
            countIf(present < processed and is_open) = 0 and sumIf(processed - present, present < processed) <= {{ clickstream.setting('chunk_rows') }}
        from (
            select
                unit,
                maxIf(n, kind = 'present') as present,
                maxIf(n, kind in ('done', 'open')) as processed,
                countIf(kind = 'open') > 0 as is_open,
                countIf(kind = 'removal') as removals,
                minIf(n, kind = 'removal') as rows_left
            from (
                select unit, watermark as n, 'present' as kind from ({{ clickstream.batch_watermarks(topic) }})
                union all
                select unit, watermark, if(done, 'done', 'open') from {{ clickstream.ledger_of(progress) }}
                union all
                select batch_id, rows_left, 'removal' from {{ clickstream.meta_table('removal') }} where table_name = '{{ topic.raw }}'
            )
            group by unit
        )
    {% endset %}
    {% set new, removed, lost, is_simple = clickstream.fetch(status)[0] %}
    {% set removed = (removed or '').split() %}
    {# Their ids go into statements, which may not exceed 256 KB. #}
    {{ return({'new': new, 'removed': removed, 'lost': lost, 'is_simple': is_simple and not lost and removed | length <= 1000}) }}
{% endmacro %}


{% macro refuse_lost_batches(status, topic) %}
    {% if status.lost and not clickstream.setting('accept_lost_batches') %}
        {% do clickstream.refuse(
            "stg." ~ topic.raw ~ " has lost rows of " ~ status.lost ~ " batch(es) that ODS has processed, and a rebuild would "
            ~ "drop them from every layer. Restore them, or accept the loss with "
            ~ "`dbt build --full-refresh --vars '{accept_lost_batches: true}'`."
        ) %}
    {% endif %}
{% endmacro %}
