{{ config(alias='dq_rejected_loads_v') }}

with reasons as (
    select
        load_id,
        error,
        sum(rejected_by_load[load_id]) as rows_rejected,
        min(first_line_by_load[load_id]) as first_line
    from {{ ref('ods_delivery_daily') }}
    array join mapKeys(rejected_by_load) as load_id
    group by load_id, error
),

loads as (
    select * from {{ ref('meta_load') }} final
    where state = 'loaded'
)

select
    loads.load_id as load_id,
    loads.file as file,
    loads.messages as messages,
    sum(reasons.rows_rejected) as rejected,
    argMax(reasons.error, reasons.rows_rejected) as main_error,
    argMax(reasons.first_line, reasons.rows_rejected) as main_error_line
from loads
inner join reasons on loads.load_id = reasons.load_id
group by loads.load_id, loads.file, loads.messages
having rejected >= 0.9 * messages
