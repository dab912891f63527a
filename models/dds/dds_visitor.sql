{{ config(
    materialized='daily',
    alias='visitor',
    partition_by='first_date',
    order_by='first_session_start',
    meta={'dirty_days': 'days_of_first_sessions'},
) }}

select
    client_id,
    min(session_date) as first_date,
    min(session_start) as first_session_start,
    toString(argMin(source, (session_start, source))) as first_source
from {{ ref('dds_session') }}
prewhere {{ may_be_in('client_id', ref('dds_session'), changed('session_date')) }}
group by client_id
