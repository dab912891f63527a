{#
  The new batches, with `message`: a tuple of the `types` by path. One JSONExtract into it reads the message once; a call for each
  field would read it for each field. Every value is taken as text, because ClickHouse's own conversions guess
  ("nan" becomes 2^63).

  The JSON parser holds numbers as 64-bit values: 2^64, 1e400 or NaN voids the whole message, and a long
  decimal loses digits. Those few messages are repaired and read a second time.
#}
{% macro read_messages(raw_table, topic, paths, types, json) -%}
    {%- set shape = "'" ~ clickstream.tuple_type(types) ~ "'" -%}
    select
        * except (timezone),
        if(timezone in (select time_zone from system.time_zones), toString(timezone), '') as sent_zone,
        {%- if 'tsv' in topic %}
        splitByChar('\t', if(startsWith(raw, '{') or length(raw) > 900000, '', toValidUTF8(raw))) as cells,
        length(cells) = {{ topic.tsv | length }} as is_line,
        {%- endif %}
        if(length(raw) > 900000 {{ 'or is_line' if 'tsv' in topic }}, '', {{ json }}) as json,
        multiIf(
            {%- if 'tsv' in topic %}
            is_line, cast(tuple(
                {%- for path in types %}{{ 'cells[' ~ (topic.tsv.index(path) + 1) ~ ']' if path in topic.tsv else "''" }}{{ ', ' if not loop.last }}{% endfor -%}
            ), {{ shape }}),
            {%- endif %}
            (JSONExtract(json, {{ shape }}) as first_reading).{{ paths.values() | first }} = ''
            or not startsWith(json, '{')
            {%- for name, kind in topic.fields.items() if name in paths %}
                {%- set text = 'first_reading.' ~ paths[name] %}
                {%- if kind in ['money', 'money[]', 'items'] %}
            or (length({{ text }}) > 13 and match({{ text }}, '[0-9]{14}'))
                {#- An id written as 1.23E+18 comes back as 1230000000000000000. #}
                {%- elif kind in ['UInt64', 'id', 'order_id'] %}
            or (length({{ text }}) between 16 and 21 and endsWith({{ text }}, '00'))
                {%- endif %}
            {%- endfor %},
            JSONExtract({{ clickstream.repaired('json') }}, {{ shape }}),
            first_reading
        ) as message
    from {{ raw_table }}
    where {{ clickstream.changed('batch_id') }}
{%- endmacro %}


{# {'a.b': 'String', 'c': 'String'} gives Tuple(a Tuple(b String), c String). #}
{% macro tuple_type(types) %}
    {% set groups, elements = {}, [] %}
    {% for path, type in types.items() %}
        {% set head, _, rest = path.partition('.') %}
        {% do groups.setdefault(head, {}).update({rest: type}) %}
    {% endfor %}
    {% for head, inner in groups.items() %}
        {% do elements.append(head ~ ' ' ~ (inner.get('') or clickstream.tuple_type(inner))) %}
    {% endfor %}
    {{ return('Tuple(' ~ elements | join(', ') ~ ')') }}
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
