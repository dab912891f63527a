{#
  The messages of a declared source with their fields typed: one row a delivery, good or bad. It makes the model
  that calls it an ODS table. `json` is the SQL that gives a message's JSON text.

  An absent field has its default, or NULL; one that is there but unusable is NULL, and is named in `parse_errors`.
  `unreadable` says why a whole message is of no use, if it is.

  One JSONExtract into a tuple reads the message once; a call for each field would read it for each field.
  Every value is taken as text, because ClickHouse's own conversions guess ("nan" becomes 2^63).

  The JSON parser holds numbers as 64-bit values: 2^64, 1e400 or NaN voids the whole message, and a long
  decimal loses digits. Those few messages are repaired and read a second time.
#}
{% macro typed_messages(raw_table, json='raw') %}
    {%- do config(materialized='ods', schema='ods', alias=modules.re.sub('^ods_', '', model.name)) -%}
    {%- do ref('stg_topics') -%}
    {{- return('select 1') if not execute -}}
    {%- set topic = clickstream.declaration_of(model) -%}
    {%- set fields, defaults, stamp = topic.fields, topic.get('defaults', {}), topic.get('received_at', 'received_at') -%}
    {%- set shape = "'Tuple(" ~ (fields | list + [stamp]) | unique(true) | join(' String, ') ~ " String)'" -%}
    {%- set first = fields | first -%}
    select
        {%- for name, kind in fields.items() %}
        {%- set text = 'message.' ~ name %}
        {{ clickstream.as_type("if(" ~ text ~ " = '', " ~ clickstream.literal(defaults[name]) ~ ", " ~ text ~ ")" if name in defaults else text, kind) }} as {{ name }},
        {%- endfor %}
        {#- Each mention of a value is analysed anew, so arrayMap names this long one once. #}
        arrayMap(
            sent -> if(sent >= '2000-01-01' and sent <= {{ clickstream.latest_time('ingest_ts') }}, assumeNotNull(sent), ingest_ts),
            [{{ clickstream.as_time('message.' ~ stamp) }}]
        )[1] as received_at,
        arrayConcat(
            {%- for name, kind in fields.items() if kind not in ['text', 'json', 'label', 'id', 'order_id', 'word', 'text[]', 'id[]'] %}
            if({{ clickstream.is_unusable('message.' ~ name, name, kind) }}, ['{{ name }}'], []),
            {%- endfor %}
            if(received_at = ingest_ts and message.{{ stamp }} != '', ['received_at'], [])
        ) as parse_errors,
        toUInt32(cityHash64(tuple({{ fields | reject('in', topic.get('not_content', [])) | join(', ') }}))) as content_hash,
        multiIf(
            length(raw) > 900000 or {{ clickstream.is_past_a_limit(fields) }}, 'too_large',
            message.{{ first }} != '', '',
            {#- trimLeft keeps this apart from the same call below, which would then be made for every message. #}
            JSONType({{ clickstream.repaired('trimLeft(json)') }}) = 'Object', '',
            'bad_json'
        ) as unreadable,
        ingest_ts, batch_id, delivery_id, kafka_topic, kafka_partition, kafka_offset, load_id, file, line, raw
    from (
        select
            *,
            if(length(raw) > 900000, '', {{ json }}) as json,
            if(timezone in (select time_zone from system.time_zones), toString(timezone), '') as sent_zone,
            if(
                (JSONExtract(json, {{ shape }}) as first_reading).{{ first }} = ''
                or not startsWith(json, '{')
                {%- for name, kind in fields.items() if kind in ['money', 'money[]', 'items'] %}
                or (length(first_reading.{{ name }}) > 13 and match(first_reading.{{ name }}, '[0-9]{14}'))
                {%- endfor %}
                {#- An id written as 1.23E+18 comes back as 1230000000000000000. #}
                {%- for name, kind in fields.items() if kind in ['UInt64', 'id', 'order_id'] %}
                or (length(first_reading.{{ name }}) > 15 and endsWith(first_reading.{{ name }}, '00'))
                {%- endfor %},
                JSONExtract({{ clickstream.repaired('json') }}, {{ shape }}),
                first_reading
            ) as message
        from {{ raw_table }}
        where {{ clickstream.changed('batch_id') }}
    )
{% endmacro %}


{#
  JSON with its numbers in quotes, and without the half of an emoji that a cut title ends in.

  Every string is matched so that digits inside it are passed over. Byte 1 marks the numbers, and cannot be
  in valid JSON. A leading bracket is dropped, or JSONExtract would fill the tuple from an array, by position.
#}
{% macro repaired(json) -%}
    replaceAll(replaceAll(replaceRegexpAll(
        replaceRegexpAll(
            replaceRegexpOne(replaceAll({{ json }}, '\x01', '\x02'), '^(?:\xEF\xBB\xBF)?[\\s\\[]*', ''),
            '(?i)(\\\\ud[89ab]..\\\\ud[c-f]..|\\\\[^u])|\\\\ud[89a-f][0-9a-f]{2}', '\\1'
        ),
        '("(?:[^"\\\\]|\\\\.)*")|(-?(?:[0-9][0-9.eE+-]*|NaN|Infinity))', '\\1\x01\\2\x01'
    ), '\x01\x01', ''), '\x01', '"')
{%- endmacro %}


{# An id may have 512 bytes, a text 65,536, and an array 5,000 elements. The kind `json` has the message's limit alone. #}
{% macro is_past_a_limit(fields) -%}
    length(raw) > 512 and (false
    {%- for name, kind in fields.items() %}
        {%- if kind in ['id', 'order_id', 'word', 'text', 'label'] %}
        or length(message.{{ name }}) > {{ 65536 if kind in ['text', 'label'] else 512 }}
        {%- elif kind.endswith('[]') or kind == 'items' %}
        or length(message.{{ name }}) > 10000 and JSONLength(message.{{ name }}) > 5000
        {{- ' or arrayExists(id -> ifNull(length(id), 0) > 512, ' ~ name ~ ')' if kind == 'id[]' }}
        {%- endif %}
    {%- endfor %})
{%- endmacro %}


{% macro is_unusable(text, value, kind) -%}
    {%- if kind == 'items' -%}
        {{ text }} not in ('', '[]') and empty({{ value }})
    {%- elif kind.endswith('[]') -%}
        has({{ value }}, null)
    {%- else -%}
        {{ value }} is null and trimBoth({{ text }}) != ''
    {%- endif -%}
{%- endmacro %}
