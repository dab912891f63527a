{{ config(alias='dq_errors_daily', materialized='rebuilt', order_by='error_date, table_name, error_code') }}

select
    day as error_date,
    table_name,
    error as error_code,
    sum(deliveries) as rejected_rows
from {{ ref('ods_delivery_daily') }}
where error != ''
group by day, table_name, error
