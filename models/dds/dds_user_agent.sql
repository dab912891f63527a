{{ config(materialized='daily', alias='user_agent', partition_by='event_date', order_by='user_agent') }}

-- Hundreds of patterns are too many for each event, so each day's distinct agents are read here, once.
with assumeNotNull((
    select arraySort(groupArray((position, field, pattern, family, version))) from {{ ref('user_agent_rules') }}
)) as rules,

agents as (
    select distinct event_date, user_agent
    from {{ ref('dds_source_event_v') }}
    where {{ changed('event_date') }} and user_agent != ''
        and (browser is null or coalesce(operating_system, operating_system_root) is null or device_category is null)
),

-- multiMatchAllIndices tries all the patterns in one pass. Of those that fit, the first of each field wins.
matched as (
    select
        event_date,
        user_agent,
        toValidUTF8(left(assumeNotNull(toString(user_agent)), 512)) as agent,
        arrayMap(n -> rules[n], arraySort(multiMatchAllIndices(agent, rules.3))) as fitting
    from agents
),

named as (
    select
        {% for field in ['browser', 'system'] %}
            arrayFirst(rule -> rule.2 = '{{ field }}', fitting) as {{ field }}_rule,
            splitByChar('\t', replaceRegexpOne(
                agent, '(?s)^.*?' || {{ field }}_rule.3 || '.*', {{ field }}_rule.4 || '\t' || {{ field }}_rule.5
            )) as {{ field }}_parts,
        {% endfor %}
        event_date,
        user_agent,
        agent
    from matched
)

select
    event_date,
    user_agent,
    nullIf(browser_parts[1], '') as browser,
    toUInt16OrNull(browser_parts[2]) as browser_major_version,
    nullIf(trimBoth(system_parts[1] || ' ' || system_parts[2]), '') as operating_system,
    nullIf(system_parts[1], '') as operating_system_root,
    -- ua-parser names models, not kinds of device. An Android browser says `Mobile` on a phone only.
    multiIf(
        match(agent, '(?i)smart-?tv|hbbtv|\\btv\\b|appletv|googletv|crkey|roku|web0s|\\bAFT[A-Z]'), 'tv',
        match(agent, 'iPad|Tablet;|Kindle|Silk/'), 'tablet',
        match(agent, 'Mobi|iPhone|iPod|Opera Mini|^Dalvik'), 'mobile',
        match(agent, '^Mozilla.*Android'), 'tablet',
        operating_system_root in ('Android', 'iOS'), 'mobile',
        match(agent, 'Windows|Macintosh|X11|CrOS'), 'desktop',
        null
    ) as device_category
from named
