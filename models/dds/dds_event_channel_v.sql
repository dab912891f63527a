{{ config(alias='event_channel_v') }}

{# What stands after a site's name: `com`, `de`, `co.uk`, or the domain of a host that many shops share. #}
{% set shared = '(?:myshopify|wordpress|blogspot|wixsite)\\\\.com|github\\\\.io|(?:netlify|vercel)\\\\.app' %}

with {{ channel_constants() }} as rules,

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
            extract({{ name }}, '[^.]+(?:\\.(?:{{ country_suffix() }}|{{ shared }}|[^.]+))?$') as {{ name }}_domain,
        {% endfor %}
        referer_site != '' and ifNull(site_domain = referer_site_domain, false) as is_from_own_site
    from {{ ref('dds_event_page_v') }}
),

looked_up as (
    select
        *,
        {{ tag_lookups() }},
        {{ channel_of_host("if(is_from_own_site, '', referer_site)") }} as by_referer,
        {{ channel_by("'click_id:' || click_name") }} as by_click,
        toLowCardinality(nullIf(lower(extract(click, '^[^=]*')), '')) as click_name
    from events
),

decided as (
    select
        *,
        coalesce(utm_source, utm_medium, utm_campaign) is not null as is_tagged,
        -- The rule `direct` marks a payment or sign-in page, which is no referrer.
        if(is_from_own_site or ifNull(by_referer = 'direct', false), '', referer_site) as outside_site,
        ifNull(startsWith(by_click, 'paid') or by_click = 'display', false) as is_paid_click,
        if(is_paid_click and by_medium in ('organic_search', 'referral'), by_click, {{ channel_of_tags() }}) as by_tags,
        if(lower(last_traffic_source) = 'ad', if(by_referer = 'social', 'paid_social', 'paid_search'), null) as by_flag
    from looked_up
)

select
    * except (
        click, click_name, click_id_name, parameters, referer_site, site_domain, referer_site_domain, is_from_own_site,
        by_referer, by_pair, by_medium, by_source, by_click, by_tags, by_flag, is_tagged, outside_site,
        is_paid_click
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
