{# How an id is spelt and hashed. Python reads both from meta.erasure_sql_v. A change here would make erased ids unknown. #}

{# E-mail addresses and UUIDs are the same in any case, and numbers with any leading zeros. A placeholder is empty. #}
{% macro spelled(kind, text, nobody) -%}
    {%- set id = 'trimBoth(' ~ text ~ ')' -%}
    multiIf(
        match({{ id }}, '^[0-]*$') or lower({{ id }}) in {{ nobody }}, '',
        {{ "true, ifNull(" ~ clickstream.normalize_order_id(text) ~ ", '')," if kind == 'order' }}
        {{ 'match(' ~ id ~ ", '^0[0-9]+$'), trim(leading '0' from " ~ id ~ '),' if kind != 'user' }}
        match({{ id }}, '@|^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){4}[[:xdigit:]]{8}$'), lowerUTF8({{ id }}),
        {{ id }}
    )
{%- endmacro %}


{# The ids that mean nobody, as the right side of IN. The first purge may run before their seed is loaded. #}
{% macro placeholders() %}
    {% set seed = '`' ~ clickstream.layer('ref') ~ '`.placeholder_ids' %}
    {{ return('(select lower(trimBoth(id)) from ' ~ seed ~ ')' if execute and clickstream.fetch('exists ' ~ seed)[0][0] else "(select '')") }}
{% endmacro %}


{# What counts wherever it stands: e-mail addresses, UUIDs and long numbers. An escape before one is no part of it. #}
{% macro mention_patterns() %}
    {% set escape = '%(?:25)?[0-7][0-9a-f]|\\\\[nrt]|\\\\u[0-9a-f]{4}' %}
    {% set address = '(?:[\\pL\\pN_.+-]|%(?:25)?(?:2b|[89a-f][0-9a-f])|\\\\u002b)+(?:@|%(?:25)?40|\\\\u0040)[\\pL\\pN_-]+(?:\\.[\\pL\\pN_-]+)+' %}
    {{ return([
        ["multiSearchAny(raw, ['@', '%40', '%2540', 'u0040'])", escape, address],
        ['true', escape, '[0-9a-f]{8}(?:-[0-9a-f]{4}){4}[0-9a-f]{8}|[0-9]{15,}'],
    ]) }}
{% endmacro %}


{% macro mentioned(text) -%}
    lowerUTF8(decodeURLComponent(replaceRegexpAll({{ text }}, '%25|\\\\u00', '%')))
{%- endmacro %}


{% macro erasure_hash(id) -%}
    sipHash128ReferenceKeyed(assumeNotNull((select min(secret) from {{ clickstream.meta_table('erasure_key') }})), {{ id }})
{%- endmacro %}


{# What meta.erasure_index keeps of a hash. #}
{% macro short_hash(hash) -%}
    reinterpretAsUInt64(left({{ hash }}, 5))
{%- endmacro %}
