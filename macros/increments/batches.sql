{# Progress through STG, whose unit is the batch: the rows of one INSERT. #}

{# A projection answers this, so it costs one row a batch. An insert that commits in several blocks
   shows up again each time its count grows. #}
{% macro batch_stamps(raw, condition='true') -%}
    select 'stg' as input, batch_id as unit, count() as stamp
    from `{{ setting('prefix') }}stg`.`{{ raw }}`
    group by batch_id
    having {{ condition }}
{%- endmacro %}


{# Batches that are new or have grown, that shrank by `unload` or `erase`, and that shrank unexplained. #}
{% macro batch_status(reader, generation, raw) %}
    {% set status %}
        select
            countIf(present > absorbed or (is_open and present > 0)),
            countIf(present < absorbed and removals > 0 and present >= rows_left),
            countIf(present < absorbed and (removals = 0 or present < rows_left))
        from (
            select
                maxIf(n, kind = 'present') as present,
                maxIf(n, kind in ('done', 'open')) as absorbed,
                countIf(kind = 'open') > 0 as is_open,
                countIf(kind = 'removal') as removals,
                minIf(n, kind = 'removal') as rows_left
            from (
                select unit, stamp as n, 'present' as kind from ({{ batch_stamps(raw) }})
                union all
                select unit, stamp, if(done, 'done', 'open')
                from {{ ledger_of({'reader': reader, 'generation': generation}) }}
                union all
                select batch_id, rows_left, 'removal' from {{ meta_table('removal') }} where table_name = '{{ raw }}'
            )
            group by unit
        )
    {% endset %}
    {% set new, removed, lost = fetch(status)[0] %}
    {{ return({'new': new, 'removed': removed, 'lost': lost}) }}
{% endmacro %}


{% macro refuse_lost_batches(status, raw) %}
    {% if status.lost and not setting('accept_lost_batches') %}
        {% do refuse(
            "stg." ~ raw ~ " has lost rows of " ~ status.lost ~ " batch(es) that ODS has absorbed, and a rebuild would "
            ~ "drop them from every layer. Restore them, or accept the loss with "
            ~ "`dbt build --full-refresh --vars '{accept_lost_batches: true}'`."
        ) %}
    {% endif %}
{% endmacro %}


{% macro claimed_batches(progress) -%}
    (select unit from {{ ledger_of(progress) }} and not done)
{%- endmacro %}
