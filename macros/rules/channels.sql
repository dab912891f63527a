{# A campaign tag in its one spelling. The query must define `private_pattern`. #}
{% macro as_tag(text) -%}
    nullIf({{ clickstream.redacted('lowerUTF8(trimBoth(toValidUTF8(decodeURLFormComponent(' ~ text ~ '))))') }}, '')
{%- endmacro %}


{#
  channel_rules.csv as constants: its keys, such as `medium:cpc`, with the last line first; their channels; and the
  patterns of paid click ids and of all. The macros below need the query to name it `rules`.
#}
{% macro channel_constants() -%}
    assumeNotNull((
        select (
            arrayReverse(groupArray(field || ':' || multiIf(
                field = 'medium', replaceRegexpAll(word, '[ -]', '_'),
                field = 'referer' and word not like '%.%', word || '.*',
                word
            ))),
            arrayReverse(groupArray(trimBoth(channel))),
            {% for condition in ["match(channel, '^paid|^display$')", 'true'] %}
                '(?i)[?&#]((?:'
                || arrayStringConcat(groupArrayIf(regexpQuoteMeta(word), field = 'click_id' and {{ condition }}), '|')
                || ')=[^&#]+)'{{ ',' if not loop.last }}
            {% endfor %}
        )
        from (select field, lowerUTF8(trimBoth(value)) as word, channel from {{ ref('channel_rules') }})
    ))
{%- endmacro %}


{% macro channel_by(key) -%}
    nullIf(transform(ifNull({{ key }}, ''), rules.1, rules.2, ''), '')
{%- endmacro %}


{# A country's ending of two labels, such as `co.uk`. #}
{% macro country_suffix() -%}
    (?:com?|org|net|gov|edu|ac)\\.[a-z]{2}
{%- endmacro %}


{# A host is looked up by each of its endings, the longest first: `mail.google.de`, `mail.google.*`, `google.de`, `google.*`. #}
{% macro channel_of_host(host) -%}
    arrayFirstOrNull(found -> found != '', arrayMap(
        key -> transform(key, rules.1, rules.2, ''),
        arrayFlatten(arrayMap(
            ending -> [ending, replaceRegexpOne(ending, '\\.(?:{{ clickstream.country_suffix() }}|[a-z]{2}|com)$', '.*')],
            arrayMap(
                n -> 'referer:' || substringIndex({{ host }}, '.', -n),
                range(toInt8(least(countSubstrings({{ host }}, '.'), 6)) + 1, 1, -1)
            )
        ))
    ))
{%- endmacro %}


{# The columns that channel_of_tags() reads. `utm_source` is often a host or a site's name. #}
{% macro tag_lookups() -%}
    {{ clickstream.channel_by("'source_medium:' || utm_source || ' / ' || utm_medium") }} as by_pair,
    {{ clickstream.channel_by("'medium:' || replaceRegexpAll(utm_medium, '[ -]', '_')") }} as by_medium,
    coalesce(
        {{ clickstream.channel_by("'source:' || utm_source") }},
        nullIf({{ clickstream.channel_of_host("replaceRegexpOne(ifNull(utm_source, ''), '^([^.]+)$', '\\\\1.com')") }}, 'direct')
    ) as by_source
{%- endmacro %}


{# A tagged link is not a search result, so a search engine counts as a source only with a medium. #}
{% macro channel_of_tags() -%}
    multiIf(
        by_pair is not null, by_pair,
        by_medium = 'paid_search' and by_source = 'social', 'paid_social',
        by_medium in ('organic_search', 'referral') and by_source in ('social', 'ai_assistant', 'email'), by_source,
        by_medium is not null, by_medium,
        nullIf(by_source, 'organic_search')
    )
{%- endmacro %}
