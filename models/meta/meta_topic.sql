{{ config(alias='topic', materialized='stored', order_by='name, seen_at') }}

select
    '' as name,
    '' as topic_id,
    now64(6, 'UTC') as seen_at
where false
