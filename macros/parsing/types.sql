{# JSON text as a typed value, or NULL. Nothing here may throw: one message must never stop a build. #}
{% macro as_type(text, kind) -%}
    {%- if kind in ['text', 'json'] -%}
        nullIf({{ text }}, '')
    {%- elif kind == 'map' -%}
        mapFilter((_, value) -> value != '', {{ text }})
    {%- elif kind == 'products' -%}
        {{ clickstream.as_products(text) }}
    {%- elif kind == 'microseconds' -%}
        fromUnixTimestamp64Micro(if(length({{ text }}) > 16, null, toInt64OrNull({{ text }})), 'UTC')
    {%- elif kind == 'label' -%}
        toLowCardinality(nullIf({{ text }}, ''))
    {%- elif kind == 'id' -%}
        nullIf(trimBoth({{ text }}), '')
    {%- elif kind == 'order_id' -%}
        {{ clickstream.normalize_order_id(text) }}
    {%- elif kind == 'word' -%}
        nullIf(lowerUTF8(trimBoth({{ text }})), '')
    {%- elif kind == 'uuid' -%}
        {{ clickstream.as_uuid(text) }}
    {%- elif kind in ['time', 'utc_time'] -%}
        {{ clickstream.as_time(text, "''" if kind == 'utc_time' else 'sent_zone') }}
    {%- elif kind == 'date' -%}
        toDate({{ clickstream.as_time(text, "''") }})
    {%- elif kind == 'money' -%}
        {{ clickstream.as_money(text) }}
    {%- elif kind == 'flag' -%}
        multiIf(lower({{ text }}) in ('true', '1'), true, lower({{ text }}) in ('false', '0'), false, null)
    {%- elif kind == 'degrees' -%}
        if(abs(toFloat64OrNull({{ text }})) <= 180 and {{ text }} not in ('-', '+', '.'), toFloat64OrNull({{ text }}), null)
    {%- elif kind == 'items' -%}
        {{ clickstream.as_items(text) }}
    {%- elif kind.endswith('[]') -%}
        arrayMap(element -> {{ 'element' if kind == 'text[]' else clickstream.as_type('element', kind[:-2]) }}, {{ clickstream.as_list(text) }})
    {%- else -%}
        {{ clickstream.as_integer(text, kind) }}
    {%- endif -%}
{%- endmacro %}


{# toUUIDOrNull reads any non-hex digit as some hex digit, so different bad ids would collide. It must print back. #}
{% macro as_uuid(text) -%}
    if(
        toString(toUUIDOrNull(trimBoth({{ text }}))) = lower(trimBoth({{ text }}))
        and toUUIDOrNull(trimBoth({{ text }})) != toUUID('00000000-0000-0000-0000-000000000000'),
        toUUIDOrNull(trimBoth({{ text }})),
        null
    )
{%- endmacro %}


{# toUInt8OrNull('257') wraps to 1. So read a wide integer, and let the cast refuse what does not fit. #}
{% macro as_integer(text, type) -%}
    if(
        length({{ text }}) between 1 and 30,
        accurateCastOrNull(toInt128OrNull(trimBoth({{ text }})), '{{ type }}'),
        null
    )
{%- endmacro %}


{# Through Float64, 19.99 becomes 19.98. So read the text as a finer decimal, then round to the cent.
   An amount of 10^12 or more is unusable, so that no sum of amounts can overflow. #}
{% macro as_money(text) -%}
    if(
        {{ text }} != '' and match({{ text }}, '^ *[+-]?([0-9]{1,20}([.][0-9]*)?|[.][0-9]+)([eE][+-]?[0-9]{1,2})? *$')
        and abs(round(toDecimal128OrNull(trimBoth({{ text }}), 10), 2)) < 1000000000000,
        accurateCastOrNull(round(toDecimal128OrNull(trimBoth({{ text }}), 10), 2), 'Decimal(18, 2)'),
        null
    )
{%- endmacro %}


{# A JSON array as an array of texts. A lone value is an array of one. #}
{% macro as_list(text) -%}
    multiIf(
        {{ text }} in ('', '[]'), emptyArrayString(),
        startsWith({{ text }}, '['), JSONExtract({{ text }}, 'Array(String)'),
        [{{ text }}]
    )
{%- endmacro %}


{# Order lines as (sku, qty, price). If one line has no usable quantity, price or amount, none is trusted. #}
{% macro as_items(text) -%}
    arrayMap(
        lines -> cast(
            arrayFilter(_ -> arrayAll(line -> ifNull(abs(line.2 * toFloat64(line.3)) < 1e12, false), lines), arrayMap(
                line -> (line.1, ifNull(line.2, 0), ifNull(line.3, 0)), lines
            )),
            'Array(Tuple(sku Nullable(String), qty UInt32, price Decimal(18, 2)))'
        ),
        [arrayMap(
            item -> ({{ clickstream.as_type('item.1', 'id') }}, {{ clickstream.as_integer('item.2', 'UInt32') }}, {{ clickstream.as_money('item.3') }}),
            JSONExtract({{ text }}, 'Array(Tuple(sku String, qty String, price String))')
        )]
    )[1]
{%- endmacro %}


{# An event's products, from tuples of five texts. #}
{% macro as_products(texts) -%}
    cast(
        arrayMap(product -> (
            trimBoth(product.1), product.2, product.3,
            {{ clickstream.as_money('product.4') }}, {{ clickstream.as_integer('product.5', 'UInt32') }}
        ), {{ texts }}),
        'Array(Tuple(id String, name String, category String, price Nullable(Decimal(18, 2)), quantity Nullable(UInt32)))'
    )
{%- endmacro %}
