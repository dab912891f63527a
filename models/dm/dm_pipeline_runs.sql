{{ config(alias='pipeline_runs', materialized='stored', order_by='started_at', tags=['landing']) }}

-- The on-run-end hook writes the rows. This SELECT gives only the columns.
select
    '' as run_id,
    toDateTime64(0, 3, 'UTC') as started_at,
    toDateTime64(0, 3, 'UTC') as finished_at,
    toLowCardinality('') as command,
    false as is_full_refresh,
    toLowCardinality('') as node_name,
    toLowCardinality('') as node_type,
    toLowCardinality('') as status,
    toFloat64(0) as duration_seconds
where false
