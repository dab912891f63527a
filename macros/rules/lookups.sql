{# Look a text up in a seed, in any letter case. The seed is read once, as two constant arrays, so no join is needed.
   They are reversed, so that a line added at the end of the file wins. #}
{% macro look_up(text, seed, from_column, to_column, where='true') -%}
    {%- set lines = ' from ' ~ seed ~ ' where ' ~ where -%}
    nullIf(transform(
        lowerUTF8(ifNull({{ text }}, '')),
        assumeNotNull((select arrayReverse(groupArray(lowerUTF8(trimBoth({{ from_column }})))){{ lines }})),
        assumeNotNull((select arrayReverse(groupArray(trimBoth({{ to_column }}))){{ lines }})),
        ''
    ), '')
{%- endmacro %}


{% macro device_category(code) -%}
    toLowCardinality(coalesce({{ clickstream.look_up(code, ref('device_categories'), 'code', 'device_category') }}, {{ code }}))
{%- endmacro %}


{# The id of a user, login or cookie: NULL if it means nobody, and in lower case if it is an e-mail address. #}
{% macro person_id(id) -%}
    multiIf(
        lower(trimBoth({{ id }})) in (select lower(trimBoth(id)) from {{ ref('placeholder_ids') }} union all select ''), null,
        position({{ id }}, '@') > 0, lowerUTF8({{ id }}),
        {{ id }}
    )
{%- endmacro %}


{# Finds a private parameter with its value, also in a URL that is encoded within another. #}
{% macro private_pattern() -%}
    assumeNotNull((
        select '(?i)((?:^|[?&#;[]|%(?:25)*(?:3F|26|23|5B))(?:' || arrayStringConcat(groupArray(regexpQuoteMeta(trimBoth(name))), '|')
            || ')(?:]|%5D)?(?:=|%(?:25)*3D))[^&#]+'
        from {{ ref('private_parameters') }}
    ))
{%- endmacro %}


{# A text without e-mail addresses and private values. The query must define `private_pattern`. #}
{% macro redacted(text) -%}
    replaceRegexpAll(
        replaceRegexpAll({{ text }}, '[^\\s/?&=#:;,"<>()@]+(?:@|%(?:25)*40)[^\\s/?&=#:;,"<>()@]+\\.[^\\x00-@]{2}[\\w-]*', 'redacted'),
        private_pattern, '\\1redacted'
    )
{%- endmacro %}
