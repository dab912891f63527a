{#
  The ids in the messages of one raw table, good or rejected. `fields` maps each kind of id to its JSON key;
  the first is the message's own key. Where that cannot be read the message may be broken, so the ids are
  searched for in its text.
#}
{% macro subjects_of(raw_table, fields) %}
    {%- set own = fields | first -%}
    {%- set text = {} -%}
    {%- for kind, key in fields.items() -%}
        {%- do text.update({kind: "trimBoth(if(message.1 != '', message." ~ key ~ ', ' ~ clickstream.found_in_text(key) ~ '))'}) -%}
    {%- endfor -%}
    {%- set cookie = clickstream.as_cookie(text.cookie) if 'cookie' in text else "''" -%}
    select
        '{{ raw_table }}' as table_name,
        batch_id,
        delivery_id,
        raw,
        {{ fields | list }} as kinds,
        {{ clickstream.as_person_id(text.user) if 'user' in text else "''" }} as user_id,
        {{ cookie }} as cookie,
        {% for kind in ['click', 'event', 'hit'] -%}
        ifNull(toString({{ clickstream.as_type(text[kind], 'UInt64' if kind == 'hit' else 'uuid') if kind in text else "''" }}), '') as {{ kind }}_id,
        {% endfor -%}
        {% if 'order' in text -%}
        arrayFilter(id -> id != '', arrayMap(id -> ifNull({{ clickstream.normalize_order_id('id') }}, ''), {{ clickstream.as_list(text.order) }}))
        {%- else -%}
        emptyArrayString()
        {%- endif %} as order_ids
    from (
        select batch_id, delivery_id, raw, JSONExtract(raw, 'Tuple({{ fields.values() | join(' String, ') }} String)') as message
        from {{ source('stg', raw_table) }}{% do ref('stg_topics') %}
    )
{%- endmacro %}


{% macro found_in_text(key, message='raw') -%}
    trim(leading '"' from extract({{ message }}, '(?i)"{{ key }}"\\s*:\\s*\\[?\\s*(?:null|("[^"]*|[^",}\\]]*))'))
{%- endmacro %}


{# E-mail addresses and UUIDs are the same in any case. Other ids may not be. #}
{% macro as_person_id(text) -%}
    if(position({{ text }}, '@') > 0 or {{ clickstream.as_uuid(text) }} is not null, lowerUTF8({{ text }}), {{ text }})
{%- endmacro %}


{# Zero is what trackers send when there is no cookie, so it is nobody's. #}
{% macro as_cookie(text) -%}
    multiIf(
        match({{ text }}, '^[0-]*$'), '',
        {{ clickstream.as_integer(text, 'UInt64') }} is null, {{ clickstream.as_person_id(text) }},
        toString(assumeNotNull({{ clickstream.as_integer(text, 'UInt64') }}))
    )
{%- endmacro %}


{# clickstream/erasure/register.py hashes the same way. #}
{% macro erasure_hash(id) -%}
    sipHash128ReferenceKeyed(assumeNotNull((select min(secret) from {{ clickstream.meta_table('erasure_key') }})), {{ id }})
{%- endmacro %}


{% macro is_erased(id) -%}
    {{ clickstream.erasure_hash(id) }} in (select id_hash from {{ clickstream.meta_table('erasure') }})
{%- endmacro %}
