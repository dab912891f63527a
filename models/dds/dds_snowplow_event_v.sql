{{ config(alias='snowplow_event_v') }}

select
    event_id,
    cookie as client_id,
    user_id as login_id,
    toTimeZone(event_tstamp, {{ zone() }}) as event_time,
    event_date,
    toUInt64(toUnixTimestamp64Milli(dvce_created_tstamp)) as sequence,
    multiIf(
        sent.event_name = 'snowplow_ecommerce_action' and properties['type'] != '', properties['type'],
        event = 'struct' and se_action is not null, se_action,
        coalesce(sent.event_name, event)
    ) as event_type,
    coalesce(sent.event_name, event) as event_name,
    properties,
    page_url as url,
    if(page_url is null, screen_name, null) as url_path,
    page_referrer as referer,
    page_title as title,
    app_id as site,
    mkt_source as utm_source,
    mkt_medium as utm_medium,
    mkt_campaign as utm_campaign,
    mkt_content as utm_content,
    mkt_term as utm_term,
    nullIf(transform(
        ifNull(mkt_network, ''), ['Google', 'Microsoft', 'DoubleClick'], ['gclid', 'msclkid', 'dclid'], ''
    ), '') as click_id_name,
    -- An app or a server sends its HTTP library's name, which is no sign of a bot.
    if(ifNull(platform, 'web') = 'web' or useragent like 'Mozilla/%', useragent, null) as user_agent,
    if(user_agent is not null, is_robot, null) as is_bot,
    nullIf(br_family, 'Unknown') as browser,
    br_lang as browser_language,
    coalesce(phone_os, nullIf(os_name, 'Unknown')) as operating_system,
    coalesce(phone_os, nullIf(os_family, 'Unknown')) as operating_system_root,
    coalesce(nullIf(dvce_type, 'Unknown'), if(platform = 'mob', 'mobile', null)) as device_category,
    phone_model as mobile_phone_model,
    dvce_screenwidth as screen_width,
    dvce_screenheight as screen_height,
    user_ipaddress as ip_address,
    geo_country as region_country,
    geo_city as region_city,
    {{ goods_columns() }}
from {{ current_rows('ods_snowplow_event') }} as sent
