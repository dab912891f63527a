{# Look a text up in a seed, in any letter case. The seed is read once, as two constant arrays, so no join is needed. #}
{% macro look_up(text, seed, from_column, to_column, where='true') -%}
    nullIf(transform(
        lowerUTF8(ifNull({{ text }}, '')),
        assumeNotNull((select groupArray(lowerUTF8(trimBoth({{ from_column }}))) from {{ seed }} where {{ where }})),
        assumeNotNull((select groupArray(trimBoth({{ to_column }})) from {{ seed }} where {{ where }})),
        ''
    ), '')
{%- endmacro %}


{% macro device_category(code) -%}
    toLowCardinality(coalesce({{ clickstream.look_up(code, ref('device_categories'), 'code', 'device_category') }}, {{ code }}))
{%- endmacro %}


{# The channel of a visit that began with these tags and this referer, on this page. #}
{% macro channel(utm_source, utm_medium, utm_campaign, referer, url) -%}
    {%- set site = 'lower(domain(' ~ referer ~ '))' -%}
    toLowCardinality(assumeNotNull(coalesce(
        {%- for field, text in [
            ['source_medium', utm_source ~ " || ' / ' || " ~ utm_medium],
            ['medium', utm_medium],
            ['source', utm_source],
        ] %}
        {{ clickstream.look_up(text, ref('channel_rules'), 'value', 'channel', "field = '" ~ field ~ "'") }},
        {%- endfor %}
        if(coalesce({{ utm_source }}, {{ utm_medium }}, {{ utm_campaign }}) is not null, 'other', null),
        {{ clickstream.look_up('firstSignificantSubdomain(' ~ site ~ ')', ref('channel_rules'), 'value', 'channel', "field = 'referer'") }},
        if(
            ifNull({{ site }}, '') = ''
            or cutToFirstSignificantSubdomain({{ site }}) = cutToFirstSignificantSubdomain(lower(domain({{ url }}))),
            'direct', 'referral'
        )
    )))
{%- endmacro %}


{# A site's front page has the path '/', with or without the slash in its URL. #}
{% macro url_path(url) -%}
    if(path({{ url }}) = '', '/', path({{ url }}))
{%- endmacro %}
