{#
  Searches the suspect batches, and returns whether that leaves more to do. A message is the person's if it has a
  registered id and happened by that id's `until`; its key and its ties are then erased whole. One without a time
  hands `until` on to its key, so that the events of that click decide.
#}
{% macro purge_batches(topics, round) %}
    {% set register, forever = clickstream.meta_table('erasure'), 4294967295 %}
    {% set known = '(select id_hash, toInt64(max(until)) as erased_until, toInt64(max(leads_until)) as leads from ' ~ register ~ ' group by id_hash) as known' %}
    {% set has_more = namespace(rows=0) %}
    {% for topic in topics %}
        {% set search %}
            with least(received, ifNull(stated, received)) <= erased_until as is_past, not is_mention as names
            select
                table_name, batch_id, delivery_id,
                countIf(names and is_past) > 0 as is_theirs,
                is_theirs or countIf(names and is_undated) > 0 as is_removed,
                groupUniqArrayIf(splitByChar(':', id)[2], is_mention and (is_past or is_undated or not has_time)) as blanked,
                maxIf(leads, names and (is_past or not has_time)) as reach,
                if(any(cookie) = '', reach, 0) as handed_on,
                multiIf(
                    is_theirs, [(any(cookie), reach, toInt64(0))] || arrayMap(
                        tie -> (tie, toInt64({{ forever }}), handed_on), [own_id] || if(countIf(names and id != own_id) > 0, any(ties), [])
                    ),
                    [(own_id, maxIf(erased_until, names and not has_time and not is_undated), toInt64(0))]
                ) as entries
            from ({{ clickstream.subjects_of(topic, "batch_id in (select batch_id from erasure_suspects where table_name = '" ~ topic.raw ~ "')") }}) as subjects
            array join ids || mentions as id, arrayMap(_ -> false, ids) || arrayMap(_ -> true, mentions) as is_mention
            inner join {{ known }} on {{ clickstream.erasure_hash('id') }} = known.id_hash
            group by table_name, batch_id, delivery_id, own_id
        {% endset %}
        {% if clickstream.temporary('found', search) %}
            {% set request = local_md5(invocation_id ~ round ~ topic.raw)[:15] | int(base=16) %}
            {% set insert %}
                insert into {{ register }} (id_hash, kind, request_id, erased_at, until, leads_until)
                select {{ clickstream.erasure_hash('entry.1') }} as hash, any(splitByChar(':', entry.1)[1]), {{ request }}, now(), max(entry.2), max(entry.3)
                from (select arrayJoin(entries) as entry from erasure_found) as found
                left join {{ known }} on {{ clickstream.erasure_hash('entry.1') }} = known.id_hash
                where entry.1 != '' and (entry.2 > ifNull(erased_until, 0) or entry.3 > ifNull(leads, 0))
                group by hash
            {% endset %}
            {% do clickstream.run(insert) %}
            {% set added = clickstream.fetch('select count() from ' ~ register ~ ' where request_id = ' ~ request)[0][0] %}
            {% set has_more.rows = has_more.rows + added + clickstream.remove_found(topic.raw_relation) %}
        {% endif %}
    {% endfor %}
    {% do clickstream.run('drop temporary table erasure_found') %}
    {{ return(has_more.rows > 0) }}
{% endmacro %}


{#
  A message with a mention is copied into a new batch without it, and goes like the others; this returns how many.
  The record comes before the removal: a build takes a batch that shrank without one for lost data.
#}
{% macro remove_found(table) %}
    {% set going = '(select * from erasure_found where is_removed or notEmpty(blanked)) as going' %}
    {% set removed, blanked = clickstream.fetch('select countIf(is_removed), countIf(not is_removed) from ' ~ going)[0] %}
    {{ return(0) if not removed + blanked }}
    {% set copy %}
        insert into {{ table }}
        select * replace (toUnixTimestamp64Micro(now64(6)) as batch_id, {% for _ in clickstream.mention_patterns() %}arrayStringConcat(arrayMap(
            piece -> if(
                (delivery_id, {{ clickstream.mentioned('piece') }}) in (select delivery_id, arrayJoin(blanked) from erasure_found),
                if(match(piece, '^[0-9]+$'), '0', '[erased]'), piece
            ),
            splitByString('\x01\x02\x03', replaceRegexpAll({% endfor %}raw{% for _, before, id in clickstream.mention_patterns() -%}
            , {{ clickstream.literal('(?i)(' ~ before ~ ')?(' ~ id ~ ')') }}, '\\1\x01\x02\x03\\2\x01\x02\x03')))){% endfor %} as raw)
        from (
            select * from {{ table }} where delivery_id in (select delivery_id from {{ going }} where not is_removed)
            qualify count() over (partition by delivery_id) = 1
        )
    {% endset %}
    {% set record %}
        insert into {{ clickstream.meta_table('removal') }} (table_name, batch_id, reason, rows_removed, rows_left)
        select table_name, batch_id, if(is_removed, 'erased', 'blanked'), count(), any(size) - sum(count()) over (partition by batch_id)
        from {{ going }} inner join (select batch_id, count() as size from {{ table }} group by batch_id) as sizes using (batch_id)
        group by table_name, batch_id, is_removed
    {% endset %}
    {% do clickstream.run(copy) if blanked %}
    {% do clickstream.run(record) %}
    {# In pieces, since a statement may not exceed 256 KB. #}
    {% for (piece,) in clickstream.fetch(
        'select toString(groupArray((batch_id, delivery_id))) from ' ~ going ~ ' group by intDiv(rowNumberInAllBlocks(), 5000)'
    ) %}
        {% do clickstream.alter_table(table, 'delete where (batch_id, delivery_id) in (' ~ piece[1:-1] ~ ')') %}
    {% endfor %}
    {% do log('Erasure: removed ' ~ removed ~ ' and blanked ' ~ blanked ~ ' of the messages in ' ~ table ~ '.', info=true) %}
    {{ return(blanked) }}
{% endmacro %}
