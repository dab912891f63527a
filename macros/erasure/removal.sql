{# The writes of the purge. Lists go in pieces, since a statement may not exceed 256 KB. #}

{% macro erase_keys(keys) %}
    {% for piece in keys | batch(4000) %}
        {% set insert %}
            insert into {{ clickstream.meta_table('erasure') }} (id_hash, kind, erased_at)
            select unhex(splitByChar(':', key)[2]), splitByChar(':', key)[1], now()
            from (select arrayJoin({{ piece }}) as key)
        {% endset %}
        {% do clickstream.run(insert) %}
    {% endfor %}
{% endmacro %}


{#
  A click can turn out to be an erased cookie's after its events were absorbed. ODS knows which batches hold
  an erased key, which is far cheaper than searching all of STG again.
#}
{% macro reopen_batches_of_erased_keys(progress) %}
    {% set ods = clickstream.layer('ods') %}
    {% set built = clickstream.fetch("select name from system.tables where database = '" ~ ods ~ "'") | map(attribute=0) | list %}
    {% set kinds = {'browser_event': 'event', 'location_event': 'event', 'hit': 'hit', 'order': 'order'} %}
    {% for topic in clickstream.declarations() %}
        {% set table, raw = topic.table, topic.raw %}
        {% set log = '`' ~ ods ~ '`.`' ~ table ~ '_deliveries`' %}
        {% set condition %}
            reader = '{{ progress.reader }}' and generation = '{{ progress.generation }}' and input = '{{ raw }}' and done
            {% if table in built and table ~ '_deliveries' in built %}
                and (
                    unit not in (select batch_id from {{ log }})
                    or unit in (
                        select batch_id from {{ log }}
                        where {{ clickstream.is_erased("'" ~ kinds.get(table, 'click') ~ ":' || ifNull(toString(key), '')") }}
                        {% if table == 'browser_event' %}
                            or {{ clickstream.is_erased("'click:' || lower(" ~ clickstream.found_in_text('click_id', 'rejected_raw') ~ ')') }}
                            or key in (
                                select event_id from `{{ ods }}`.`{{ table }}`
                                where {{ clickstream.is_erased("'click:' || ifNull(toString(click_id), '')") }}
                            )
                        {% endif %}
                    )
                )
            {% endif %}
        {% endset %}
        {% do clickstream.reopen_work(condition) %}
    {% endfor %}
    {# Reopened work belongs to no run until it is claimed. #}
    {% do clickstream.claim_work(progress, 'select input, unit, watermark from ' ~ clickstream.ledger_of(progress)) %}
{% endmacro %}


{# The record comes first: a build takes a batch that shrank without one for lost data. #}
{% macro remove_deliveries(raw, deliveries) %}
    {% set table = '`' ~ clickstream.layer('stg') ~ '`.`' ~ raw ~ '`' %}
    {% for piece in deliveries | batch(5000) %}
        {% set in_batches = 'batch_id in (' ~ piece | map(attribute=1) | unique | join(', ') ~ ')' %}
        {% set is_removed = 'delivery_id in (' ~ piece | map(attribute=2) | join(', ') ~ ')' %}
        {% set record %}
            insert into {{ clickstream.meta_table('removal') }} (table_name, batch_id, reason, rows_removed, rows_left)
            select '{{ raw }}', batch_id, 'erased', countIf({{ is_removed }}) as removed, count() - removed
            from {{ table }}
            where {{ in_batches }}
            group by batch_id
        {% endset %}
        {% do clickstream.run(record) %}
        {% do clickstream.run('alter table ' ~ table ~ ' delete where ' ~ in_batches ~ ' and ' ~ is_removed ~ ' settings mutations_sync = 2') %}
    {% endfor %}
{% endmacro %}
