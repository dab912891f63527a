{{ config(
    materialized='daily',
    alias='classified_event',
    partition_by='event_date',
    order_by='source, client_id, event_time',
    query_settings={'join_use_nulls': 1, 'query_plan_lift_up_union': 0},
) }}

{% set from_agent = [
    'browser', 'browser_major_version', 'operating_system', 'operating_system_root', 'device_category',
] %}
{% set declared = ['purchase_id', 'purchase_revenue', 'purchase_currency', 'purchase_coupon'] %}

-- The rules are worked out here, once for each event, so that no reader pays for them. Without the setting above,
-- ClickHouse would copy them into each source's branch of the union, and plan them as many times.
with events as (
    select
        * except (event_type, client_id, login_id),
        toLowCardinality(coalesce(
            {{ look_up("source || ' ' || event_type", ref('event_types'), "source || ' ' || word", 'event_type') }},
            event_type
        )) as translated_type,
        -- A checkout or a refund names its order too. Our own tracker and Metrica name one in a purchase only.
        ifNull(translated_type = 'purchase', false) or source in ('tracker', 'metrica') as may_declare,
        client_id as sent_cookie,
        login_id as sent_login
    from {{ ref('dds_event_exclusion_v') }}
    where {{ changed('event_date') }}
),

agents as (
    select
        {% for name in from_agent %}
            {{ name }} as agent_{{ name }},
        {% endfor %}
        event_date as agent_date,
        user_agent as agent
    from {{ ref('dds_user_agent') }}
    where {{ changed('event_date') }}
)

select
    events.* except (
        translated_type, may_declare, sent_cookie, sent_login, is_bot, {{ (from_agent + declared) | join(', ') }}
    ),
    {% for name in declared %}
        if(may_declare, events.{{ name }}, []) as {{ name }},
    {% endfor %}
    {{ person_id('sent_cookie') }} as client_id,
    {{ person_id('sent_login') }} as login_id,
    translated_type as event_type,
    toLowCardinality(coalesce(events.browser, agent_browser)) as browser,
    coalesce(events.browser_major_version, if(events.browser is null, agent_browser_major_version, null))
        as browser_major_version,
    toLowCardinality(coalesce(events.operating_system, agent_operating_system)) as operating_system,
    toLowCardinality(coalesce(events.operating_system_root, agent_operating_system_root)) as operating_system_root,
    toLowCardinality(coalesce({{ device_category('events.device_category') }}, agent_device_category))
        as device_category
from events
left any join agents on events.event_date = agents.agent_date and events.user_agent = agents.agent
