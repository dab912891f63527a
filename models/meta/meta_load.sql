{{ config(alias='load', materialized='stored', engine='ReplacingMergeTree(revision)', order_by='load_id') }}

select
    '' as load_id,
    '' as file,
    '' as topic,
    toUInt64(0) as file_bytes,
    toUInt64(0) as messages,
    '' as options,
    '' as loader,
    '' as state,
    toUInt64(0) as revision,
    now64(6, 'UTC') as changed_at
where false
