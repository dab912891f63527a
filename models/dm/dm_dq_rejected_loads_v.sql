{{ config(alias='dq_rejected_loads_v') }}
{{ after_sources('ods_') }}

-- The views of errors would read each rejected message's text too.
with rejections as (
    {% for topic in declarations() %}
        select rejected_load_id as load_id, error, rejected_line as line, batch_id, delivery_id
        from {{ topic.log_relation }}
        where error != ''
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

reasons as (
    select
        load_id,
        error,
        uniqExact(batch_id, delivery_id) as rows_rejected,
        min(line) as first_line
    from rejections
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
