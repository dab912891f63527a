{{ config(severity='warn') }}

select * from {{ ref('dm_dq_rejected_loads_v') }}
