{#
  The messages of a declared source with their fields typed: one row a delivery, good or bad. It makes the model
  that calls it an ODS table. `json` is the SQL that gives a message's JSON text.

  An absent field has its default, or NULL; one that is there but unusable is NULL, and is named in `parse_errors`.
  `unreadable` says why a whole message is of no use, if it is.

  Called with a block, it gives the block a table whose tuple `message` is shaped like the JSON. That holds the
  declared fields and the paths in `also` as texts, and the paths in `types` in those types. The block adds a column
  `sent_<field>` for each field that is declared as `computed`.
#}
{% macro typed_messages(raw_table, json='raw', also=[], types={}) %}
    {%- do config(materialized='ods', schema='ods', alias=modules.re.sub('^ods_', '', model.name)) -%}
    {%- do ref('stg_topics') -%}
    {{- return('select 1') if not execute -}}
    {%- set topic = clickstream.declaration_of(model) -%}
    {%- set fields, defaults, stamp = topic.fields, topic.get('defaults', {}), topic.get('received_at', 'received_at') -%}
    {%- set paths, sent = {}, {} -%}
    {%- for name in fields | list + [stamp] -%}
        {%- do paths.update({name: topic.get('paths', {}).get(name, name)}) if name not in topic.get('computed', []) -%}
        {%- do sent.update({name: 'message.' ~ paths[name] if name in paths else 'sent_' ~ name}) -%}
    {%- endfor -%}
    {%- set shape = dict(dict.fromkeys(paths.values() | list + also, 'String'), **types) -%}
    {%- set messages = clickstream.read_messages(raw_table, topic, paths, shape, json) -%}
    select
        {%- for name, kind in fields.items() %}
        {%- set text = sent[name] %}
        {%- if name in defaults %}
            {%- set text = 'if(' ~ text ~ " = '', " ~ clickstream.literal(defaults[name]) ~ ', ' ~ text ~ ')' %}
        {%- elif 'unset' in topic and kind in ['id', 'text', 'label'] %}
            {%- set text = 'if(' ~ text ~ ' = ' ~ clickstream.literal(topic.unset) ~ ", '', " ~ text ~ ')' %}
        {%- endif %}
        {{ clickstream.as_type(text, kind) }} as {{ name }},
        {%- endfor %}
        {#- Each mention of a value is analysed anew, so arrayMap names this long one once. #}
        arrayMap(
            sent -> if(sent >= '2000-01-01' and sent <= {{ clickstream.latest_time('ingest_ts') }}, assumeNotNull(sent), ingest_ts),
            [{{ stamp if stamp in fields else clickstream.as_time(sent[stamp]) }}]
        )[1] as received_at,
        arrayConcat(
            {%- for name, kind in fields.items()
                if kind not in ['text', 'json', 'label', 'id', 'order_id', 'word', 'text[]', 'id[]', 'map'] %}
            if({{ clickstream.is_unusable(sent[name], name, kind) }}, ['{{ name }}'], []),
            {%- endfor %}
            if(received_at = ingest_ts and {{ sent[stamp] }} != '', ['received_at'], [])
        ) as parse_errors,
        toUInt32(cityHash64(tuple({{ fields | reject('in', topic.get('not_content', [])) | join(', ') }}))) as content_hash,
        multiIf(
            length(raw) > 900000 or {{ clickstream.has_a_field_past_a_limit(fields, sent) }}, 'too_large',
            {{ sent[fields | first] }} != '' {{ 'or is_line' if 'tsv' in topic }}, '',
            {#- trimLeft keeps this apart from the same call below, which would then be made for every message. #}
            JSONType({{ clickstream.repaired('trimLeft(json)') }}) = 'Object', '',
            {{ "not startsWith(json, '{'), 'bad_tsv'," if 'tsv' in topic }}
            'bad_json'
        ) as unreadable,
        ingest_ts, batch_id, delivery_id, kafka_topic, kafka_partition, kafka_offset, load_id, file, line, raw
    {#- ClickHouse walks a whole subquery for each expression that reads it, but not one inside view(). #}
    from view({{ caller('view(' ~ messages ~ ')') if caller else messages }})
{% endmacro %}


{# An id may have 512 bytes, a text 65,536, and an array 5,000 elements. #}
{% macro is_past_a_limit(ids=[], texts=[], arrays=[]) -%}
    (false
    {%- for limit, values in [[512, ids], [65536, texts], [5000, arrays]] %}
        {%- for value in values %} or length({{ value }}) > {{ limit }}{% endfor %}
    {%- endfor %})
{%- endmacro %}


{# The kind `json` has the message's limit alone. #}
{% macro has_a_field_past_a_limit(fields, sent) -%}
    length(raw) > 512 and (false
    {%- for name, kind in fields.items() %}
        {%- if kind in ['id', 'order_id', 'word'] %}
        or {{ clickstream.is_past_a_limit(ids=[sent[name]]) }}
        {%- elif kind in ['text', 'label'] %}
        or {{ clickstream.is_past_a_limit(texts=[sent[name]]) }}
        {%- elif kind in ['map', 'products'] %}
        or {{ clickstream.is_past_a_limit(arrays=[sent[name]]) }}
        {{- ' or arrayExists(product -> length(product.1) > 512, ' ~ sent[name] ~ ')' if kind == 'products' }}
        {%- elif kind.endswith('[]') or kind == 'items' %}
        or length({{ sent[name] }}) > 10000 and JSONLength({{ sent[name] }}) > 5000
        {{- ' or arrayExists(id -> ifNull(length(id), 0) > 512, ' ~ name ~ ')' if kind == 'id[]' }}
        {%- endif %}
    {%- endfor %})
{%- endmacro %}


{% macro is_unusable(text, value, kind) -%}
    {%- if kind == 'items' -%}
        {{ text }} not in ('', '[]') and empty({{ value }})
    {%- elif kind == 'products' -%}
        arrayExists(
            (sent, typed) -> (sent.4 != '' and typed.4 is null) or (sent.5 != '' and typed.5 is null), {{ text }}, {{ value }}
        )
    {%- elif kind.endswith('[]') -%}
        has({{ value }}, null)
    {%- else -%}
        {{ value }} is null and trimBoth({{ text }}) != ''
    {%- endif -%}
{%- endmacro %}
