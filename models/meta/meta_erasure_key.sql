{{ config(alias='erasure_key', materialized='stored') }}

select (toUInt64(0), toUInt64(0)) as secret
where false
