{{ config(alias='event_exclusion_v') }}

with lines as (
    select
        field,
        trimBoth(pattern) as text,
        excluded_as,
        if(endsWith(field, '_agent'), field, 'value') as kind,
        '(?im)' || replaceAll(if(
            kind = 'value', '^' || field || '=' || replaceAll(regexpQuoteMeta(text), '\\*', '%') || '$', text
        ), '%', '.*') as regex,
        -- A network such as 203.0.113.0/24, as its first and last address. IPv4 is the last 32 bits of IPv6.
        field = 'ip_address' and text like '%/%' as is_network,
        IPv6CIDRToRange(
            toIPv6(if(is_network, substringIndex(text, '/', 1), '::')),
            toUInt8(toUInt8OrDefault(substringIndex(text, '/', -1), toUInt8(32)) + if(text like '%:%', 0, 96))
        ) as network
    from {{ ref('traffic_exclusions') }}
    where text != ''
),

-- Each seed is read once, into constants.
assumeNotNull((
    select (
        {% for kind in ['value', 'user_agent', 'page_agent'] %}
            groupArrayIf((regex, excluded_as), kind = '{{ kind }}'),
        {% endfor %}
        groupArrayIf((network.1, network.2, excluded_as), is_network)
    )
    from lines
)) as rules,
rules.1 as value_lines,
rules.2 as user_agent_lines,
rules.3 as page_agent_lines,

assumeNotNull((
    select
        groupArray((
            lower(trimBoth(source)),
            replaceRegexpOne(lowerUTF8(trimBoth(site)), '^www\\.', ''),
            ifNull(first_day, toDate(0)),
            ifNull(last_day, toDate(65535))
        ))
    from {{ ref('source_periods') }}
)) as periods,

events as (
    select
        *,
        -- The fields that are matched whole, one to a line, so that one search tries every pattern.
        toValidUTF8(concat(
            {% for field in ['ip_address', 'client_id', 'login_id', 'site', 'url_path'] %}
                ifNull('{{ field }}=' || {{ field }}, ''), '\n',
            {% endfor %}
            if(is_bot, 'is_bot=true', '')
        )) as whole_values,
        ifNull(toValidUTF8(user_agent), '') as agent
    from {{ ref('dds_event_channel_v') }}
)

-- Of the lines that fit, the last wins, so a shop's own line comes before the shipped ones.
select
    * except (whole_values, agent),
    toLowCardinality(nullIf(arrayFirst(reason -> reason != '', [
        -- A line gives 0 if it is about another source or site, 1 if the day is outside it, and 2 if within.
        if(arrayMax(arrayMap(
            line -> (line.1 = source and line.2 in ('', ifNull(site, '')))
            * (1 + (event_date between line.3 and line.4)),
            periods
        )) = 1, 'outside_period', ''),
        tupleElement(arrayLast(
            line -> toIPv6OrDefault(replaceOne(ifNull(ip_address, ''), 'xxx', '0')) between line.1 and line.2, rules.4
        ), 3),
        arrayElement(value_lines.2, arrayMax(multiMatchAllIndices(whole_values, value_lines.1))),
        arrayElement(user_agent_lines.2, arrayMax(multiMatchAllIndices(agent, user_agent_lines.1))),
        -- An app or the shop's own server sends through an HTTP library by right. On a web page, that is a robot.
        if(
            url != '' or startsWith(url_path, '/'),
            arrayElement(page_agent_lines.2, arrayMax(multiMatchAllIndices(agent, page_agent_lines.1))),
            ''
        )
    ]), '')) as excluded_as
from events
