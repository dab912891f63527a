{{ config(alias='ga4_event_v') }}

with events as (
    select
        *,
        -- GA4 makes tags of its own from a referrer, under these campaigns. The referrer itself says more.
        coalesce(manual_campaign, properties['campaign']) as campaign,
        campaign = '(direct)' or (campaign in ('(organic)', '(referral)') and page_referrer is not null) as is_untagged
    from {{ current_rows('ods_ga4_event') }}
)

select
    event_key as event_id,
    user_pseudo_id as client_id,
    user_id as login_id,
    toTimeZone(event_timestamp, {{ zone() }}) as event_time,
    event_date,
    -- A page's id is the millisecond of its loading, which takes 42 bits.
    bitShiftLeft(toUInt64(ifNull(batch_page_id, 0)), 22)
    + least(ifNull(batch_ordering_id, 0), 16383) * 256
    + if(batch_event_index > 255, 255, batch_event_index) as sequence,
    event_name as event_type,
    event_name,
    properties,
    page_location as url,
    if(
        page_location is null,
        {{ first_of('properties', ['firebase_screen', 'screen_name', 'firebase_screen_class']) }},
        null
    ) as url_path,
    page_referrer as referer,
    page_title as title,
    coalesce(app_id, hostname) as site,
    {%- for tag in ['source', 'medium', 'campaign', 'content', 'term'] %}
        if(is_untagged, null, coalesce(manual_{{ tag }}, nullIf(properties['{{ tag }}'], ''))) as utm_{{ tag }},
    {%- endfor %}
    multiIf(
        gclid is not null or properties['gclid'] != '', 'gclid', dclid is not null, 'dclid', null
    ) as click_id_name,
    browser,
    {{ as_integer("substringIndex(ifNull(browser_version, ''), '.', 1)", 'UInt16') }} as browser_major_version,
    language as browser_language,
    coalesce(os_version, os) as operating_system,
    os as operating_system_root,
    device_category,
    mobile_model as mobile_phone_model,
    country as region_country,
    city as region_city,
    {{ goods_columns() }}
from events
