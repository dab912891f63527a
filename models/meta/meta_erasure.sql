{{ config(alias='erasure', materialized='stored', order_by='id_hash') }}

select
    toFixedString('', 16) as id_hash,
    '' as kind,
    toUInt64(0) as request_id,
    now('UTC') as erased_at,
    now('UTC') as until,
    now('UTC') as leads_until
where false
