{#
  An ODS table. Its SELECT types every delivery of the claimed STG batches, and one pass sends them two ways:

    <table>             the deliveries without an `error`, in a ReplacingMergeTree that keeps a key's best one;
    <table>_deliveries  a narrow row for every delivery, good or bad: the evidence that nothing is lost.

  Both only append, and both collapse a batch that is absorbed twice.

  Config: `unique_key`, `partition_by`, and in `meta` the `raw` table and the SQL for a delivery's
  `version`, whether it `cancels`, and its event `time`; and the further columns that are `required`.
#}
{% materialization ods, adapter='clickhouse' %}
    {% do begin_node() %}
    {% set raw = model.config.meta.raw %}
    {% set log = this.replace_path(identifier=this.identifier ~ '_deliveries') %}
    {% set log_name = log.schema ~ '.' ~ log.identifier %}
    {% set own, beside = survey(none, [log_name]) %}
    {% set logic = fingerprint(sql ~ accepted_columns() ~ delivery_columns(), {}) %}
    {% set progress = new_progress(this) %}
    {% do sync_replica(source('stg', raw)) %}

    {% set status = batch_status(progress.reader, own.tag.generation, raw) if own else none %}
    {% set is_intact = is_current(own, logic) and not status.removed and log_name in beside
        and beside[log_name].tag.generation == own.tag.generation %}

    {% if is_intact and not status.new %}
        {{ return(end_node('nothing new')) }}
    {% elif is_intact %}
        {% do progress.update(generation=own.tag.generation) %}
        {% do absorb(sql, progress, this, log) %}
        {{ return(end_node(counted(status.new, 'batch', 'batches'))) }}
    {% endif %}

    {% if own %}
        {% do refuse_lost_batches(status, raw) %}
    {% endif %}
    {% set table, new_log = scratch_for(this, '_new'), scratch_for(log, '_new') %}
    {% do absorb(sql, progress, table, new_log, {'logic': logic, 'generation': progress.generation, 'raw': raw, 'zone': setting('timezone')}) %}
    {% do swap_in(new_log, log, log_name in beside) %}
    {% do swap_in(table, this, own is not none) %}
    {{ return(end_node('rebuilt')) }}
{% endmaterialization %}


{# With a `tag`, the two tables are created first. #}
{% macro absorb(sql, progress, table, log, tag=none) %}
    {% set raw = model.config.meta.raw %}
    {% set pipe, to_table, to_log = scratch_for(this, '_pipe'), scratch_for(this, '_to_table'), scratch_for(this, '_to_log') %}
    {# ClickHouse takes long to analyse the parsing, so its columns are worked out once for each generation. #}
    {% set parsed = none if tag else recall_definition(progress.generation) %}
    {% if not parsed %}
        {% set parsed = parsed_columns(sql) %}
        {% do record_definition(progress, parsed) %}
    {% endif %}
    {% do run('create table ' ~ pipe ~ ' (' ~ parsed ~ ') engine = Null comment ' ~ tag_comment()) %}

    {% set accepted = 'select ' ~ accepted_columns() ~ ' from ' ~ pipe ~ " where error = ''" %}
    {% set delivered = 'select ' ~ delivery_columns() ~ ' from ' ~ pipe %}
    {% if tag %}
        {# A day that is one merged part costs FINAL nothing. #}
        {% set merge_quiet_days = {'min_age_to_force_merge_seconds': 6 * 3600, 'min_age_to_force_merge_on_partition_only': 1} %}
        {% do create_table(
            table, with_codecs(describe(accepted)), 'ReplacingMergeTree(precedence)',
            config.require('unique_key'), config.require('partition_by'), tag, settings=merge_quiet_days
        ) %}
        {% do create_table(
            log, with_codecs(describe(delivered), in_arrival_order=true), 'ReplacingMergeTree',
            'batch_id, delivery_id', 'day', {'generation': tag.generation}
        ) %}
    {% endif %}
    {% for view, destination, query in [[to_table, table, accepted], [to_log, log, delivered]] %}
        {% do run('create materialized view ' ~ view ~ ' to ' ~ destination ~ ' as (' ~ query ~ ') comment ' ~ tag_comment()) %}
    {% endfor %}
    {% do check_in_charge() %}

    {% do claim_work(progress, batch_stamps(raw, cleared_of_erased(raw)), differs='now > seen') %}
    {# A view's query is analysed anew for each block, so the pipe gathers about a day's worth. Collapsing repeats
       on the way spares FINAL a day that came in one block. The tracker's events are read only by dds.event, and
       for them it costs more than it saves. #}
    {% set blocks %}
        max_block_size = 16384, min_insert_block_size_rows = 400000, min_insert_block_size_bytes = 100000000,
        optimize_on_insert = {{ 0 if config.get('unique_key') == 'event_id' else 1 }}
    {% endset %}
    {% set batches = claimed_batches(progress) %}
    {% if not tag or fetch('select count() from ' ~ batches)[0][0] %}
        {% do run('insert into ' ~ pipe ~ '\n' ~ narrow(sql, '@ in ' ~ batches) ~ '\nsettings ' ~ blocks) %}
        {% if model.config.meta.get('time') %}
            {% set key = config.get('unique_key') %}
            {% set absorbed = '(select key as ' ~ key ~ ', batch_id from ' ~ log ~ ')' %}
            {% do drop_moved_rows(table, 'true' if tag else may_be_in(key, absorbed, 'batch_id in ' ~ batches)) %}
        {% endif %}
    {% endif %}
    {% do check_in_charge() %}
    {% do finish_work(progress) %}
    {% for scratch in [to_table, to_log, pipe] %}
        {% do run('drop table if exists ' ~ scratch) %}
    {% endfor %}
{% endmacro %}


{#
  ReplacingMergeTree never merges across partitions, and FINAL under a date filter does not see the other
  days. So when a repeat moves a key to another day, the day it left is written again without it.
#}
{% macro drop_moved_rows(table, is_touched) %}
    {% set key, day = config.get('unique_key'), config.get('partition_by') %}
    {% set left_behind %}
        select {{ key }}, arrayJoin(arrayFilter(d -> d != final_day, days)) as left_day
        from (
            select {{ key }}, argMax({{ day }}, precedence) as final_day, groupUniqArray({{ day }}) as days
            from {{ table }}
            where cityHash64({{ key }}) in (
                select cityHash64({{ key }}) as hash from {{ table }} where {{ is_touched }}
                group by hash having min({{ day }}) != max({{ day }})
                settings max_bytes_before_external_group_by = 200000000
            )
            group by {{ key }}
        )
    {% endset %}
    {% set days = fetch('select distinct toString(left_day) from (' ~ left_behind ~ ')') | map(attribute=0) | list %}
    {% if days %}
        {% set scratch = create_twin(table) %}
        {% do run('insert into ' ~ scratch ~ ' select * from ' ~ table ~ ' where ' ~ day ~ ' in ' ~ in_list(days)
            ~ ' and (' ~ key ~ ', ' ~ day ~ ') not in (' ~ left_behind ~ ')') %}
        {% do replace_days(table, scratch, days) %}
    {% endif %}
{% endmacro %}
