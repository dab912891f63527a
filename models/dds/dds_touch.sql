{{ config(materialized='daily', alias='touch', partition_by='session_date', order_by='touch_time') }}

{% set signs = ['tags', 'has_click', 'click', 'referer'] %}

-- A change to any day of a session writes the session's own day again, and so brings this model to it.
with sessions as (
    select session_id, source, client_id, session_date, session_start, session_end
    from {{ ref('dds_session') }}
    where {{ changed('session_date') }} and {{ in_slice('client_id') }}
),

counted as (
    select * from {{ ref('dds_classified_event') }}
    where excluded_as is null and client_id is not null and {{ in_slice('client_id') }}
        and event_date in (
            select distinct session_date + arrayJoin(range(toDate(session_end) - session_date + 1)) from sessions
        )
),

-- Only an event that starts a session, shows where it came from or is counted below matters here.
-- Each sign of an arrival is a number, or NULL. A source may flag a click without giving its id.
events as (
    select
        source, client_id, event_id, event_time,
        toUInt8(ifNull(event_type = 'add_to_cart', false)) as is_cart,
        toUInt8(ifNull(event_type = 'purchase', false)) as is_purchase,
        {{ event_order() }} as position,
        arraySum(amount -> {{ money('ifNull(amount, 0)') }}, purchase_revenue) as declared,
        if(
            coalesce(utm_source, utm_medium, utm_campaign) is null, null,
            cityHash64(ifNull(utm_source, ''), ifNull(utm_medium, ''), ifNull(utm_campaign, ''))
        ) as tags,
        if(click_id_name is null, null, 1) as has_click,
        nullIf(click_id_hash, 0) as click,
        cityHash64(toNullable(outside_referer)) as referer
    from counted
    where coalesce({{ signs | join(', ') }}) is not null or is_cart or is_purchase or declared != 0
        or event_time in (select session_start from sessions)
),

placed as (
    select events.*, assumeNotNull(sessions.session_id) as session_id, session_date, session_end
    from events
    left asof join sessions
        on events.source = sessions.source and events.client_id = sessions.client_id
            and events.event_time >= sessions.session_start
    where events.event_time <= sessions.session_end
),

-- A sign that differs from the session's last of its kind is an arrival. Repeating one, as a reload does, is not.
compared as (
    select
        *,
        count() over earlier + 1 as n,
        or(
            {% for sign in signs %}
                ifNull({{ sign }} != ifNull(anyLast({{ sign }}) over earlier, 0), false),
            {% endfor %}
            n = 1
        ) as is_new
    from placed
    window earlier as (partition by session_id order by position rows between unbounded preceding and 1 preceding)
),

-- So is a sign that comes back after such an arrival without it: a letter, then a search, then the letter again.
marked as (
    select
        *,
        or(
            {% for sign in signs %}
                {{ sign }} is not null
                and maxIf(n, {{ sign }} is not null) over earlier < maxIf(n, is_new) over earlier,
            {% endfor %}
            is_new
        ) as is_arrival
    from compared
    window earlier as (partition by session_id order by n rows between unbounded preceding and 1 preceding)
),

numbered as (
    select
        *,
        sum(is_arrival) over (partition by session_id order by n rows unbounded preceding) as touch_number
    from marked
),

touches as (
    select
        session_id,
        touch_number,
        any(source) as source,
        assumeNotNull(any(client_id)) as client_id,
        assumeNotNull(any(session_date)) as session_date,
        assumeNotNull(any(session_end)) as session_end,
        anyIf(event_id, is_arrival) as event_id,
        min(event_time) as touch_time,
        sum(is_cart) as carts,
        sum(is_purchase) as purchases,
        sum(declared) as declared_revenue
    from numbered
    group by session_id, touch_number
)

-- An arrival's texts are fetched last. Carried through the windows, they would take longer than all the rest.
select
    touches.session_id,
    touches.touch_number,
    touches.source as source,
    touches.client_id as client_id,
    touches.session_date,
    touches.session_end,
    touches.event_id as event_id,
    touches.touch_time,
    {% for name in [
        'channel', 'utm_source', 'utm_medium', 'utm_campaign', 'utm_content', 'click_id_name', 'outside_referer',
        'site', 'url_path',
    ] %}
        counted.{{ name }},
    {% endfor %}
    touches.carts,
    touches.purchases,
    touches.declared_revenue
from counted
inner join touches
    on counted.source = touches.source and counted.event_id = touches.event_id
        and counted.event_time = touches.touch_time
