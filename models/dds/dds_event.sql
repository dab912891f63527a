{{ config(
    alias='event',
    materialized='daily',
    partition_by='event_date',
    order_by='click_id, event_time',
    meta={'dirty_days': 'days_with_new_context', 'keep_same_days': true},
) }}

{% set browser, location, click = ref('ods_browser_event'), ref('ods_location_event'), ref('dds_click') %}
{% set in_hand = changed('event_date') ~ ' and ' ~ in_slice('click_id') %}
{% set is_wanted = may_be_in('event_id', browser, in_hand) %}
{% set is_near = within_reach('received_date', 'event_id', {browser: 'event_date', location: 'received_date'}) %}

with events as (
    select * from {{ current_rows('ods_browser_event') }}
    where {{ in_hand }}
),

-- The right side of a join is held in memory, so each is cut down to the keys of these days first.
locations as (
    select * from {{ location }} final
    prewhere received_date in ({{ days_where(location, 'received_date', is_near ~ ' and ' ~ is_wanted) }})
        and {{ is_wanted }}
),

clicks as (
    select * from {{ click }}
    where {{ may_be_in('click_id', browser, in_hand) }}
        and {{ within_reach('received_date', 'click_id', {browser: 'event_date', click: 'received_date'}) }}
)

-- The click's context is stored with the event, so that reading a day of the contract needs no join.
select
    events.event_id as event_id,
    events.event_date as event_date,
    toTimeZone(events.event_timestamp, {{ zone() }}) as event_time,
    events.event_type as event_type,
    events.click_id as click_id,
    events.browser_name as browser_name,
    events.browser_user_agent as browser_user_agent,
    events.browser_language as browser_language,
    events.purchase_id as purchase_id,
    events.purchase_revenue as purchase_revenue,
    events.product_ids as product_ids,
    events.properties as properties,
    locations.page_url as page_url,
    locations.page_url_path as page_url_path,
    locations.referer_url as referer_url,
    locations.referer_medium as referer_medium,
    locations.utm_source as utm_source,
    locations.utm_medium as utm_medium,
    locations.utm_campaign as utm_campaign,
    locations.utm_content as utm_content,
    clicks.user_domain_id as user_domain_id,
    clicks.device_category as device_category,
    clicks.os as os,
    clicks.os_name as os_name,
    clicks.geo_country as geo_country,
    clicks.geo_region_name as geo_region_name,
    clicks.ip_address as ip_address,
    toBool(locations.event_id is null) as location_not_found,
    ifNull(clicks.device_not_found, true) as device_not_found,
    ifNull(clicks.geo_not_found, true) as geo_not_found,
    clicks.click_hash as click_hash,
    if(events.via_kafka, events.ingest_ts, null) as streamed_at
from events
left any join locations on events.event_id = locations.event_id
left any join clicks on events.click_id = clicks.click_id
