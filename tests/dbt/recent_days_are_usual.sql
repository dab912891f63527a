{{ config(severity='warn') }}

select check_date, source, metric, value, usual, message
from {{ ref('dm_dq_anomalies') }}
where is_anomaly and check_date > (select max(check_date) from {{ ref('dm_dq_anomalies') }}) - 7
