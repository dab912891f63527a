{{ config(
    alias='click',
    materialized='daily',
    partition_by='received_date',
    order_by='click_id',
    meta={'dirty_days': 'days_that_clicks_leave'},
) }}

{% set device, geo = ref('ods_device_by_click'), ref('ods_geo_by_click') %}
{% set is_near = within_reach('received_date', 'click_id', {device: 'received_date', geo: 'received_date'}) %}

-- noqa: disable=structure.unused_cte
with touched as (
    select click_id from {{ device }}
    where {{ changed('received_date') }} and {{ in_slice('click_id') }}
    union all
    select click_id from {{ geo }}
    where {{ changed('received_date') }} and {{ in_slice('click_id') }}
),

-- PREWHERE picks the keys before FINAL merges. That is safe, since all rows of a key pass or none does.
devices as (
    select * from {{ device }} final
    prewhere {{ is_near }} and {{ may_be_in('click_id', 'touched') }}
),

places as (
    select * from {{ geo }} final
    prewhere {{ is_near }} and {{ may_be_in('click_id', 'touched') }}
),

clicks as (
    select
        assumeNotNull(coalesce(devices.click_id, places.click_id)) as click_id,
        devices.user_domain_id,
        devices.user_custom_id,
        {{ device_category('devices.device_type') }} as device_category,
        devices.device_is_mobile,
        devices.os,
        devices.os_name,
        devices.os_timezone,
        places.geo_latitude,
        places.geo_longitude,
        places.geo_country,
        places.geo_timezone,
        places.geo_region_name,
        places.ip_address,
        toBool(devices.click_id is null) as device_not_found,
        toBool(places.click_id is null) as geo_not_found,
        greatest(ifNull(devices.received_date, toDate(0)), ifNull(places.received_date, toDate(0))) as received_date
    from devices
    full join places on devices.click_id = places.click_id
)

select
    *,
    cityHash64(tuple(* except(received_date))) as click_hash
from clicks
