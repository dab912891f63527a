{#
  An ODS table. Its SELECT types the deliveries of the new STG batches, the source's declaration judges them,
  and one pass sends them two ways:

    <table>             the accepted deliveries, in a ReplacingMergeTree that keeps a key's best one;
    <table>_deliveries  a narrow row for every delivery, good or bad: the evidence that nothing is lost.

  Both only append, and both collapse a batch that is processed twice. <table>_accounting then counts the log
  by day, and the views <table>_v and <table>_errors show the winners and the rejected messages.
#}
{% materialization ods, adapter='clickhouse' %}
    {% set own = clickstream.begin_model(['engine', 'partition_by', 'order_by', 'primary_key', 'ttl', 'settings', 'indexes', 'projections', 'query_settings']) %}
    {% set topic = clickstream.declaration_of(model) %}
    {% set name = clickstream.name_of(this) %}
    {% set tables = [this | string, topic.log_relation, topic.accounting_relation] %}
    {% set views = {topic.current_relation: clickstream.winning_deliveries(topic), topic.errors_relation: clickstream.rejected_deliveries(topic)} %}
    {% set logic = clickstream.logic_hash(sql ~ clickstream.with_verdict('', topic) ~ clickstream.accepted_columns(topic) ~ clickstream.delivery_columns(topic) ~ clickstream.accounting(topic, '') ~ views) %}
    {% do clickstream.sync_replica(topic.raw_relation) %}

    {# A run that is killed while it swaps the five relations leaves them of two generations. #}
    {% set generation = (own.properties or {}).get('generation') if own else none %}
    {% set beside = clickstream.inspect([name ~ '_deliveries', name ~ '_accounting', name ~ '_v', name ~ '_errors']) %}
    {% set is_whole = beside.values() | selectattr('properties.generation', 'eq', generation) | list | length == 4 %}
    {% set status = clickstream.batch_status(clickstream.progress_of(this, generation), topic) if generation else {} %}

    {% if is_whole and clickstream.is_current(own, {'logic': logic}) and (not status.removed or status.is_simple) %}
        {% set progress = clickstream.progress_of(this, generation) %}
        {% do clickstream.take_out_removed(topic, progress, tables, status.removed, own.properties) if status.removed %}
        {% set new = clickstream.batch_status(progress, topic).new if status.removed else status.new %}
        {% do clickstream.process_batches(sql, topic, progress, tables) if new %}
        {{ return(clickstream.end_model(clickstream.counted(new, 'batch', 'batches') if new else 'rows removed' if status.removed else 'nothing new')) }}
    {% endif %}

    {% do clickstream.refuse_lost_batches(status, topic) %}
    {% set progress, scratches = clickstream.progress_of(this), [] %}
    {% set mark = {'generation': progress.generation} %}
    {% for table in tables %}
        {% do scratches.append(clickstream.scratch_for(table, '_new')) %}
    {% endfor %}
    {% do clickstream.process_batches(sql, topic, progress, scratches, dict(mark, logic=logic, raw=topic.raw, zone=clickstream.setting('timezone'))) %}
    {% for table, scratch in zip(tables, scratches) | list | reverse %}
        {% do clickstream.swap_in(scratch, table, own if loop.last else clickstream.name_of(table) in beside) %}
    {% endfor %}
    {% for view, query in views.items() %}
        {% do clickstream.run('create or replace view ' ~ view ~ ' ' ~ clickstream.on_cluster() ~ ' as (' ~ query ~ ") comment '" ~ clickstream.marker(mark) ~ "'") %}
    {% endfor %}
    {{ return(clickstream.end_model('rebuilt')) }}
{% endmaterialization %}


{# Append the batches that the ledger lacks. With `properties`, the three tables are created first. #}
{% macro process_batches(sql, topic, progress, tables, properties=none) %}
    {% set table, log, counts = tables %}
    {% set pipe, to_table, to_log = clickstream.scratch_for(this, '_pipe'), clickstream.scratch_for(this, '_to_table'), clickstream.scratch_for(this, '_to_log') %}
    {# ClickHouse takes long to analyse the parsing, so its columns are worked out once for each generation. #}
    {% set parsed = none if properties else clickstream.recall_definition(progress.generation) %}
    {% if not parsed %}
        {% set parsed = clickstream.describe(clickstream.narrow(sql, 'false')) | map('join', '` ') | join(', `') %}
        {% do clickstream.record_definition(progress, parsed) %}
    {% endif %}
    {% do clickstream.run('create table ' ~ pipe ~ ' (`' ~ parsed ~ ") engine = Null comment '" ~ clickstream.marker() ~ "'") %}

    {% set judged = ' from (' ~ clickstream.with_verdict(pipe, topic) ~ ')' %}
    {% set accepted = 'select ' ~ clickstream.accepted_columns(topic) ~ judged ~ " where error = ''" %}
    {% set delivered = 'select ' ~ clickstream.delivery_columns(topic) ~ judged %}
    {% if properties %}
        {% set mark = {'generation': progress.generation} %}
        {# A day that is one merged part costs FINAL nothing. #}
        {% do clickstream.create_table(
            table, clickstream.with_codecs(clickstream.describe(accepted)), 'partition by ' ~ topic.day ~ ' order by ' ~ topic.key, 'ReplacingMergeTree(precedence)',
            properties, settings={'min_age_to_force_merge_seconds': 6 * 3600, 'min_age_to_force_merge_on_partition_only': 1}
        ) %}
        {% do clickstream.create_table(
            log, clickstream.with_codecs(clickstream.describe(delivered), in_arrival_order=true), 'partition by day order by (batch_id, delivery_id)',
            'ReplacingMergeTree', mark, 'index rejections error type minmax granularity 1'
        ) %}
        {% do clickstream.create_table(counts, clickstream.describe(clickstream.accounting(topic, log)), 'partition by day order by ()', properties=mark) %}
    {% endif %}
    {% for view, destination, query in [[to_table, table, accepted], [to_log, log, delivered]] %}
        {% do clickstream.run('create materialized view ' ~ view ~ ' to ' ~ destination ~ ' as (' ~ query ~ ") comment '" ~ clickstream.marker() ~ "'") %}
    {% endfor %}
    {% do clickstream.check_still_the_writer() %}

    {% do clickstream.claim_work(progress, clickstream.batch_watermarks(topic, clickstream.cleared_of_erased(topic.raw)), differs='now > seen') %}
    {% set batches = '(select unit from ' ~ clickstream.ledger_of(progress) ~ ' and not done)' %}
    {% if not properties or clickstream.fetch('select count() from ' ~ batches)[0][0] %}
        {# A view's query is analysed anew for each block, so the pipe gathers about a day's worth. Collapsing repeats
           on the way spares FINAL a day that came in one block. The tracker's events are read only by dds.event, and
           for them it costs more than it saves. A view that gathered blocks too would keep the whole of each in memory. #}
        {% set insert = 'insert into ' ~ pipe ~ '\n' ~ clickstream.narrow(sql, '@ in ' ~ batches) ~ clickstream.settings_clause({
            'max_block_size': 16384, 'min_insert_block_size_rows': 400000, 'min_insert_block_size_rows_for_materialized_views': 1,
            'optimize_on_insert': 0 if topic.source == 'tracker' and topic.key == 'event_id' else 1,
        }) %}
        {% do write(insert) %}
        {% do clickstream.run(insert) %}
        {% do clickstream.settle_keys(topic, tables, none if properties else 'batch_id in ' ~ batches) %}
    {% endif %}
    {% do clickstream.check_still_the_writer() %}
    {% do clickstream.finish_work(progress) %}
    {% for scratch in [to_table, to_log, pipe] %}
        {% do clickstream.run('drop table if exists ' ~ scratch) %}
    {% endfor %}
{% endmacro %}
