{{ config(alias='event_channel_v') }}

{# What stands after a site's name: `com`, `de`, `co.uk`, or the domain of a host that many shops share. #}
{% set country = '(?:com?|org|net|gov|edu|ac)\\\\.[a-z]{2}' %}
{% set shared = '(?:myshopify|wordpress|blogspot|wixsite)\\\\.com|github\\\\.io|(?:netlify|vercel)\\\\.app' %}

-- The seed is read once, into constants. A line's key is such as `medium:cpc`, and the last line comes first.
with assumeNotNull((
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
)) as rules,

-- A paid click id comes before one that any shared link carries, such as `fbclid`.
events as (
    select
        *,
        toLowCardinality(coalesce(
            nullIf(extract(parameters, rules.3), ''),
            if(has_gclid, 'gclid', null),
            'yclid=' || yclid,
            click_id_name,
            extract(parameters, rules.4)
        )) as click,
        {% for name in ['site', 'referer_site'] %}
            extract({{ name }}, '[^.]+(?:\\.(?:{{ country }}|{{ shared }}|[^.]+))?$') as {{ name }}_domain,
        {% endfor %}
        referer_site != '' and ifNull(site_domain = referer_site_domain, false) as is_from_own_site
    from {{ ref('dds_event_page_v') }}
),

-- A host is looked up by each of its endings, the longest first: `mail.google.de`, `mail.google.*`, `google.de`,
-- `google.*`. The tag utm_source is looked up in the same way, since it is often a host or a site's name.
looked_up as (
    select
        *,
        {% for name, host in [
            ['referer', "if(is_from_own_site, '', referer_site)"],
            ['source_host', "replaceRegexpOne(ifNull(utm_source, ''), '^([^.]+)$', '\\\\1.com')"],
        ] %}
            arrayMap(
                n -> 'referer:' || substringIndex({{ host }}, '.', -n),
                range(toInt8(least(countSubstrings({{ host }}, '.'), 6)) + 1, 1, -1)
            ) as {{ name }}_endings,
            arrayFirstOrNull(found -> found != '', arrayMap(
                key -> transform(key, rules.1, rules.2, ''),
                arrayFlatten(arrayMap(
                    ending -> [ending, replaceRegexpOne(ending, '\\.(?:{{ country }}|[a-z]{2}|com)$', '.*')],
                    {{ name }}_endings
                ))
            )) as by_{{ name }},
        {% endfor %}
        {% for name, key in {
            'pair': "'source_medium:' || utm_source || ' / ' || utm_medium",
            'medium': "'medium:' || replaceRegexpAll(utm_medium, '[ -]', '_')",
            'source_name': "'source:' || utm_source",
            'click': "'click_id:' || click_name",
        }.items() %}
            nullIf(transform(ifNull({{ key }}, ''), rules.1, rules.2, ''), '') as by_{{ name }},
        {% endfor %}
        toLowCardinality(nullIf(lower(extract(click, '^[^=]*')), '')) as click_name
    from events
),

decided as (
    select
        *,
        coalesce(by_source_name, nullIf(by_source_host, 'direct')) as by_source,
        coalesce(utm_source, utm_medium, utm_campaign) is not null as is_tagged,
        -- The rule `direct` marks a payment or sign-in page, which is no referrer.
        if(is_from_own_site or ifNull(by_referer = 'direct', false), '', referer_site) as outside_site,
        ifNull(startsWith(by_click, 'paid') or by_click = 'display', false) as is_paid_click,
        -- A tagged link is not a search result, so a search engine counts as a source only with a medium.
        multiIf(
            is_paid_click and by_medium in ('organic_search', 'referral'), by_click,
            by_pair is not null, by_pair,
            by_medium = 'paid_search' and by_source = 'social', 'paid_social',
            by_medium in ('organic_search', 'referral') and by_source in ('social', 'ai_assistant', 'email'), by_source,
            by_medium is not null, by_medium,
            nullIf(by_source, 'organic_search')
        ) as by_tags,
        if(lower(last_traffic_source) = 'ad', if(by_referer = 'social', 'paid_social', 'paid_search'), null) as by_flag
    from looked_up
)

select
    * except (
        click, click_name, click_id_name, parameters, referer_site, site_domain, referer_site_domain, is_from_own_site,
        by_referer, by_source_host, by_pair, by_medium, by_source, by_click, by_tags, by_flag, is_tagged, outside_site,
        is_paid_click, by_source_name, referer_endings, source_host_endings
    ),
    toLowCardinality(nullIf(outside_site, '')) as outside_referer,
    click_name as click_id_name,
    if(position(click, '=') > 0, cityHash64(extract(click, '(?s)=(.*)')), 0) as click_id_hash,
    toUInt8(multiIf(
        referer_site != '' and outside_site = '', 2,
        outside_site != '' or is_tagged or click_name is not null, 0,
        1
    )) as arrival_rank,
    toLowCardinality(assumeNotNull(coalesce(
        by_tags,
        by_click,
        by_flag,
        if(is_tagged, 'other', null),
        if(outside_site = '', 'direct', ifNull(by_referer, 'referral'))
    ))) as channel
from decided
