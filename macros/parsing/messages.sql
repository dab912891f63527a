{#
  The messages of a raw table with their fields typed: one row a delivery, good or bad.

  `fields` maps each JSON key to a kind of as_type(). An absent field has its default, or NULL; one that
  is there but unusable is NULL, and is named in `parse_errors`.

  One JSONExtract into a tuple reads the message once; a call for each field would read it for each field.
  Every value is taken as text, because ClickHouse's own conversions guess ("nan" becomes 2^63).

  The JSON parser holds numbers as 64-bit values: 2^64, 1e400 or NaN voids the whole message, and a long
  decimal loses digits. Those few messages are read a second time with their numbers in quotes.
#}
{% macro typed_messages(raw_table, fields, defaults={}, not_content=[]) %}
    {%- set shape = "'Tuple(" ~ fields | join(' String, ') ~ " String, received_at String)'" -%}
    {%- set key = fields | first -%}
    select
        {%- for name, kind in fields.items() %}
        {%- set text = 'message.' ~ name %}
        {{ as_type("if(" ~ text ~ " = '', '" ~ defaults[name] ~ "', " ~ text ~ ")" if name in defaults else text, kind) }} as {{ name }},
        {%- endfor %}
        {#- Each mention of a value is analysed anew, so arrayMap names this long one once. #}
        arrayMap(
            sent -> if(sent between '2000-01-01' and '2100-01-01', assumeNotNull(sent), ingest_ts),
            [{{ as_time('message.received_at') }}]
        )[1] as received_at,
        arrayConcat(
            {%- for name, kind in fields.items() if kind not in ['text', 'label', 'id', 'order_id', 'word', 'text[]', 'id[]'] %}
            if({{ is_unusable('message.' ~ name, name, kind) }}, ['{{ name }}'], []),
            {%- endfor %}
            if(received_at = ingest_ts and message.received_at != '', ['received_at'], [])
        ) as parse_errors,
        toUInt32(cityHash64(tuple({{ fields | reject('in', not_content) | join(', ') }}))) as content_hash,
        {#- trimLeft keeps this apart from the same call below, which would then be made for every message. #}
        if(message.{{ key }} != '', true, JSONType({{ with_quoted_numbers('trimLeft(raw)') }}) = 'Object') as is_json_object,
        ingest_ts, batch_id, delivery_id, kafka_topic, kafka_partition, kafka_offset, load_id, file, line, raw
    from (
        select
            *,
            if(timezone in (select time_zone from system.time_zones), toString(timezone), '') as sent_zone,
            if(
                (JSONExtract(raw, {{ shape }}) as first_reading).{{ key }} = ''
                or not startsWith(raw, '{')
                {%- for name, kind in fields.items() if kind in ['money', 'money[]', 'items'] %}
                or (length(first_reading.{{ name }}) > 13 and match(first_reading.{{ name }}, '[0-9]{14}'))
                {%- endfor %}
                {#- An id written as 1.23E+18 comes back as 1230000000000000000. #}
                {%- for name, kind in fields.items() if kind in ['UInt64', 'id', 'order_id'] %}
                or (length(first_reading.{{ name }}) > 15 and endsWith(first_reading.{{ name }}, '00'))
                {%- endfor %},
                JSONExtract({{ with_quoted_numbers('raw') }}, {{ shape }}),
                first_reading
            ) as message
        from {{ source('stg', raw_table) }}
        where {{ changed('batch_id') }}
    )
    {#- The raw table is a source, and also a model: the model creates it. #}
    {%- do ref('stg_' ~ raw_table) %}
{% endmacro %}


{#
  Every string is matched so that digits inside it are passed over. Byte 1 marks the numbers, and cannot be
  in valid JSON. A leading bracket is dropped, or JSONExtract would fill the tuple from an array, by position.
#}
{% macro with_quoted_numbers(json) -%}
    replaceAll(replaceAll(replaceRegexpAll(
        replaceRegexpOne(replaceAll({{ json }}, '\x01', '\x02'), '^(?:\xEF\xBB\xBF)?[\\s\\[]*', ''),
        '("(?:[^"\\\\]|\\\\.)*")|(-?(?:[0-9][0-9.eE+-]*|NaN|Infinity))', '\\1\x01\\2\x01'
    ), '\x01\x01', ''), '\x01', '"')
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
