-- The usual pipeline, for comparison: reload every layer, extract field by field, keep the raw text in ODS,
-- deduplicate with argMax, and leave the marts as views. It reads our STG, on the same engine.

create or replace table {base}.ods_browser (
    event_id UUID, event_ts Nullable(DateTime64(6, 'UTC')), event_type LowCardinality(String), click_id Nullable(UUID),
    browser_name LowCardinality(String), browser_user_agent String, browser_language LowCardinality(String),
    purchase_id String, purchase_revenue Nullable(Decimal(18, 2)), ingest_ts DateTime64(6, 'UTC'), raw String
) engine = ReplacingMergeTree(ingest_ts) partition by toYYYYMM(ingest_ts) order by event_id;

insert into {base}.ods_browser
select
    toUUIDOrNull(JSONExtractString(raw, 'event_id')) as event_id,
    parseDateTime64BestEffortOrNull(JSONExtractString(raw, 'event_timestamp'), 6, 'UTC') as event_ts,
    JSONExtractString(raw, 'event_type'),
    toUUIDOrNull(JSONExtractString(raw, 'click_id')),
    JSONExtractString(raw, 'browser_name'),
    JSONExtractString(raw, 'browser_user_agent'),
    JSONExtractString(raw, 'browser_language'),
    JSONExtractString(raw, 'purchase_id'),
    toDecimal64OrNull(JSONExtractString(raw, 'purchase_revenue'), 2),
    ingest_ts,
    raw
from {stg}.browser_raw
where event_id is not null and event_ts is not null;

create or replace table {base}.ods_location (
    event_id UUID, page_url String, page_url_path LowCardinality(String), referer_url String,
    referer_medium LowCardinality(String), utm_source LowCardinality(String), utm_medium LowCardinality(String),
    utm_campaign LowCardinality(String), utm_content LowCardinality(String), ingest_ts DateTime64(6, 'UTC'), raw String
) engine = ReplacingMergeTree(ingest_ts) partition by toYYYYMM(ingest_ts) order by event_id;

insert into {base}.ods_location
select
    toUUIDOrNull(JSONExtractString(raw, 'event_id')) as event_id,
    JSONExtractString(raw, 'page_url'),
    JSONExtractString(raw, 'page_url_path'),
    JSONExtractString(raw, 'referer_url'),
    JSONExtractString(raw, 'referer_medium'),
    JSONExtractString(raw, 'utm_source'),
    JSONExtractString(raw, 'utm_medium'),
    JSONExtractString(raw, 'utm_campaign'),
    JSONExtractString(raw, 'utm_content'),
    ingest_ts,
    raw
from {stg}.location_raw
where event_id is not null;

create or replace table {base}.ods_device (
    click_id UUID, user_domain_id Nullable(UUID), user_custom_id String, device_type LowCardinality(String),
    device_is_mobile Bool, os LowCardinality(String), os_name LowCardinality(String), os_timezone LowCardinality(String),
    ingest_ts DateTime64(6, 'UTC'), raw String
) engine = ReplacingMergeTree(ingest_ts) partition by toYYYYMM(ingest_ts) order by click_id;

insert into {base}.ods_device
select
    toUUIDOrNull(JSONExtractString(raw, 'click_id')) as click_id,
    toUUIDOrNull(JSONExtractString(raw, 'user_domain_id')),
    JSONExtractString(raw, 'user_custom_id'),
    JSONExtractString(raw, 'device_type'),
    JSONExtractBool(raw, 'device_is_mobile'),
    JSONExtractString(raw, 'os'),
    JSONExtractString(raw, 'os_name'),
    JSONExtractString(raw, 'os_timezone'),
    ingest_ts,
    raw
from {stg}.device_raw
where click_id is not null;

create or replace table {base}.ods_geo (
    click_id UUID, geo_latitude Nullable(Float64), geo_longitude Nullable(Float64), geo_country LowCardinality(String),
    geo_timezone LowCardinality(String), geo_region_name LowCardinality(String), ip_address String,
    ingest_ts DateTime64(6, 'UTC'), raw String
) engine = ReplacingMergeTree(ingest_ts) partition by toYYYYMM(ingest_ts) order by click_id;

insert into {base}.ods_geo
select
    toUUIDOrNull(JSONExtractString(raw, 'click_id')) as click_id,
    toFloat64OrNull(JSONExtractString(raw, 'geo_latitude')),
    toFloat64OrNull(JSONExtractString(raw, 'geo_longitude')),
    JSONExtractString(raw, 'geo_country'),
    JSONExtractString(raw, 'geo_timezone'),
    JSONExtractString(raw, 'geo_region_name'),
    JSONExtractString(raw, 'ip_address'),
    ingest_ts,
    raw
from {stg}.geo_raw
where click_id is not null;

create or replace table {base}.ods_errors engine = MergeTree order by ingest_ts as
select 'browser' as topic, ingest_ts, raw from {stg}.browser_raw
where toUUIDOrNull(JSONExtractString(raw, 'event_id')) is null
    or parseDateTime64BestEffortOrNull(JSONExtractString(raw, 'event_timestamp'), 6, 'UTC') is null
union all
select 'location', ingest_ts, raw from {stg}.location_raw where toUUIDOrNull(JSONExtractString(raw, 'event_id')) is null
union all
select 'device', ingest_ts, raw from {stg}.device_raw where toUUIDOrNull(JSONExtractString(raw, 'click_id')) is null
union all
select 'geo', ingest_ts, raw from {stg}.geo_raw where toUUIDOrNull(JSONExtractString(raw, 'click_id')) is null;

create or replace table {base}.dds_click engine = MergeTree order by click_id as
select *
from (
    select
        click_id,
        argMax(user_domain_id, ingest_ts) as user_domain_id,
        argMax(user_custom_id, ingest_ts) as user_custom_id,
        toLowCardinality(argMax(device_type, ingest_ts)) as device_type,
        argMax(device_is_mobile, ingest_ts) as device_is_mobile,
        toLowCardinality(argMax(os, ingest_ts)) as os,
        toLowCardinality(argMax(os_name, ingest_ts)) as os_name,
        toLowCardinality(argMax(os_timezone, ingest_ts)) as os_timezone
    from {base}.ods_device
    group by click_id
) as devices
left join (
    select
        click_id,
        argMax(geo_latitude, ingest_ts) as geo_latitude,
        argMax(geo_longitude, ingest_ts) as geo_longitude,
        toLowCardinality(argMax(geo_country, ingest_ts)) as geo_country,
        toLowCardinality(argMax(geo_timezone, ingest_ts)) as geo_timezone,
        toLowCardinality(argMax(geo_region_name, ingest_ts)) as geo_region_name,
        argMax(ip_address, ingest_ts) as ip_address
    from {base}.ods_geo
    group by click_id
) as places using (click_id);

create or replace table {base}.dds_event engine = MergeTree partition by toYYYYMM(event_date) order by (event_date, event_id) as
select *, toDate(event_time, 'Europe/Samara') as event_date
from (
    select
        event_id,
        assumeNotNull(argMax(event_ts, ingest_ts)) as event_time,
        toLowCardinality(argMax(event_type, ingest_ts)) as event_type,
        argMax(click_id, ingest_ts) as click_id,
        toLowCardinality(argMax(browser_name, ingest_ts)) as browser_name,
        argMax(browser_user_agent, ingest_ts) as browser_user_agent,
        toLowCardinality(argMax(browser_language, ingest_ts)) as browser_language,
        argMax(purchase_id, ingest_ts) as purchase_id,
        argMax(purchase_revenue, ingest_ts) as purchase_revenue
    from {base}.ods_browser
    group by event_id
) as events
left join (
    select
        event_id,
        argMax(page_url, ingest_ts) as page_url,
        toLowCardinality(argMax(page_url_path, ingest_ts)) as page_url_path,
        argMax(referer_url, ingest_ts) as referer_url,
        toLowCardinality(argMax(referer_medium, ingest_ts)) as referer_medium,
        toLowCardinality(argMax(utm_source, ingest_ts)) as utm_source,
        toLowCardinality(argMax(utm_medium, ingest_ts)) as utm_medium,
        toLowCardinality(argMax(utm_campaign, ingest_ts)) as utm_campaign,
        toLowCardinality(argMax(utm_content, ingest_ts)) as utm_content
    from {base}.ods_location
    group by event_id
) as locations using (event_id);

create or replace view {base}.enriched_v as
select * from {base}.dds_event left join {base}.dds_click using (click_id);
