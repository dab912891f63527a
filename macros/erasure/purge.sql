{#
  Removes the messages of erased people from STG, before ODS reads them. Called by the on-run-start hook.

  The ledger holds the batches that have been searched. A new erasure starts a new generation, so all are
  searched again; otherwise only new batches are. ODS absorbs no others (cleared_of_erased), so a replay
  that arrives during a build waits for the next one.

  The key of a removed message is erased too, and the search repeats: a cookie leads to its clicks, these to
  their events, and these to their locations. No id is ever in a statement, so none reaches a log.
#}
{% macro purge_erased() %}
    {% set progress = clickstream.purge_progress() %}
    {% if not progress %}
        {{ return('') }}
    {% endif %}

    {% set stamps = [] %}
    {% for topic in clickstream.declarations() %}
        {% do clickstream.sync_replica(topic.raw_relation) %}
        {% do stamps.append("select '" ~ topic.raw ~ "' as input, unit, watermark from (" ~ clickstream.batch_watermarks(topic) ~ ')') %}
    {% endfor %}
    {% do clickstream.claim_work(progress, stamps | join(' union all ')) %}
    {% if not clickstream.fetch('select 1 from ' ~ clickstream.ledger_of(progress) ~ ' and not done limit 1') %}
        {{ return('') }}
    {% endif %}

    {% set purge = namespace(removed=0, finished=false, kinds=[]) %}
    {% for round in range(20) if not purge.finished %}
        {% set found = clickstream.find_erased(progress, purge.kinds) %}
        {% set new_keys = found | selectattr(3) | map(attribute=3) | unique(case_sensitive=true) | list %}
        {% do clickstream.erase_keys(new_keys) %}
        {% if new_keys %}
            {% do clickstream.reopen_batches_of_erased_keys(progress) %}
        {% endif %}
        {% for raw, deliveries in found | groupby(0) %}
            {% do clickstream.remove_deliveries(raw, deliveries) %}
        {% endfor %}
        {% set purge.removed, purge.finished = purge.removed + found | length, not new_keys %}
        {% set purge.kinds = modules.re.findall('([a-z]+):', new_keys | join(' ')) | unique | list %}
    {% endfor %}
    {% if not purge.finished %}
        {% do clickstream.refuse('The purge of erased people is not finished. Build again to continue it.') %}
    {% endif %}

    {% do clickstream.finish_work(progress) %}
    {% if purge.removed %}
        {% do log('Purged ' ~ clickstream.counted(purge.removed, 'message', 'messages') ~ ' of erased people from STG.', info=true) %}
    {% endif %}
{% endmacro %}


{# None while nobody is erased. The ledger keeps the newest generation of a reader that is named like a test. #}
{% macro purge_progress() %}
    {% set is_in_use = clickstream.fetch(
        "select total_rows != 0 from system.tables where database = '" ~ clickstream.layer('meta') ~ "' and name = 'erasure'"
    ) %}
    {% if not (is_in_use and is_in_use[0][0]) %}
        {{ return(none) }}
    {% endif %}
    {% set requests = clickstream.fetch('select hex(groupBitXor(distinct request_id)) from ' ~ clickstream.meta_table('erasure'))[0][0] %}
    {{ return({'reader': 'test.erasure', 'generation': requests}) }}
{% endmacro %}


{# A condition on batch_id: the purge has searched this batch. #}
{% macro cleared_of_erased(raw) %}
    {% set progress = clickstream.purge_progress() %}
    {{ return('batch_id in ' ~ clickstream.searched_batches(progress, raw, 'done') if progress else 'true') }}
{% endmacro %}


{% macro searched_batches(progress, raw, state) -%}
    (select unit from {{ clickstream.ledger_of(progress) }} and input = '{{ raw }}' and {{ state }})
{%- endmacro %}


{#
  Rows of table, batch, delivery, and "kind:hash" of the message's key unless that is erased already.
  The first search reads all text. One that follows keys reads only the tables with a field of their `kinds`.
#}
{% macro find_erased(progress, kinds) %}
    {% set search %}
        {% for raw in clickstream.declarations() | map(attribute='raw') %}
            select distinct
                table_name,
                toString(batch_id),
                toString(delivery_id),
                if(own_id = '' or {{ clickstream.is_erased('own_id') }}, '', extract(own_id, '^[a-z]+:') || hex({{ clickstream.erasure_hash('own_id') }}))
            from {{ clickstream.meta_table('subject_v') }}
            array join {{ 'ids' if kinds else 'arrayConcat(ids, mentions)' }} as id
            where table_name = '{{ raw }}' and batch_id in {{ clickstream.searched_batches(progress, raw, 'not done') }}
                and {{ 'hasAny(kinds, ' ~ kinds ~ ')' if kinds else 'true' }} and {{ clickstream.is_erased('id') }}
            {{ 'union all' if not loop.last }}
        {% endfor %}
    {% endset %}
    {{ return(clickstream.fetch(search)) }}
{% endmacro %}
