{#
  Takes out of ODS what `erase` or `unload` took out of STG, by writing only the days that held it.

  The table keeps no trace of a key's losing deliveries, so each key that lost one leaves it altogether, and the batches
  with its other deliveries are opened again. The shrunken batches are open meanwhile: if this is killed, the next
  build finds them so, and rebuilds.
#}
{% macro take_out_removed(topic, progress, tables, batches, properties) %}
    {% set table, log, counts = tables %}
    {% set is_shrunken = ' in (' ~ batches | join(', ') ~ ')' %}
    {% set ours = "reader = '" ~ progress.reader ~ "' and generation = '" ~ progress.generation ~ "'" %}
    {% set removed %}
        select batch_id, delivery_id from (
            select batch_id, delivery_id, false as is_kept from {{ log }} where batch_id {{ is_shrunken }}
            union all
            select batch_id, delivery_id, true from {{ topic.raw_relation }} where batch_id {{ is_shrunken }}
        )
        group by batch_id, delivery_id
        having not max(is_kept)
        settings max_bytes_before_external_group_by = 200000000
    {% endset %}
    {% set gone = clickstream.scratch_for(this, '_gone') %}
    {% set listing = 'select day, batch_id, delivery_id, key, error from ' ~ log ~ ' where (batch_id, delivery_id) in (' ~ removed ~ ')' %}
    {% do clickstream.create_table(gone, clickstream.describe(listing)) %}
    {% do clickstream.check_still_the_writer() %}
    {% do clickstream.reopen_work(ours ~ ' and unit' ~ is_shrunken) %}
    {% do clickstream.insert_select(gone, listing) %}

    {% set keys = '(select key from ' ~ gone ~ " where error = '')" %}
    {% set of_the_keys = 'key in ' ~ keys ~ " and error = ''" %}
    {% set days = clickstream.fetch_days(clickstream.days_where(log, 'day', of_the_keys)) %}
    {% do clickstream.replace_days(
        log, 'select * from ' ~ log ~ ' where (batch_id, delivery_id) not in (select batch_id, delivery_id from ' ~ gone ~ ')',
        'day', clickstream.fetch_days('select distinct day from ' ~ gone), []
    ) %}
    {% if days %}
        {# A removed row leaves no key by which the readers of a table cut by arrival could find their days. #}
        {% do clickstream.set_properties(table, dict(properties, removal=clickstream.this_run())) %}
        {% do clickstream.replace_days(table, 'select * from ' ~ table ~ ' where ' ~ topic.key ~ ' not in ' ~ keys, topic.day, days, []) %}
        {% do clickstream.count_again(topic, tables, days) %}
    {% endif %}

    {% set reopened = clickstream.fetch('select distinct toString(batch_id) from ' ~ log ~ ' where ' ~ of_the_keys) | map(attribute=0) | list if days else [] %}
    {% set ledger %}
        select reader, generation, input, unit, ifNull(logged, 0), toString(unit) not in {{ clickstream.in_list(reopened or ['']) }}, '{{ clickstream.this_run() }}'
        from (select * from {{ clickstream.ledger_of(progress) }} and unit in ({{ (batches + reopened) | join(', ') }})) as processed
        left join (
            select batch_id, count() as logged from {{ log }} final where batch_id in ({{ (batches + reopened) | join(', ') }}) group by batch_id
        ) as counted on processed.unit = counted.batch_id
    {% endset %}
    {% do clickstream.check_still_the_writer() %}
    {% do clickstream.write_ledger(ledger) %}
    {% do clickstream.drop_table(gone) %}
{% endmacro %}
