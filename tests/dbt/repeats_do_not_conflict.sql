{{ config(severity='warn') }}

-- The rules settle both kinds, and the key counts once. But a producer that does this has a bug.
select check_date, table_name, check_name, check_value
from {{ ref('dm_dq_summary') }}
where check_name in ('identity_conflicts', 'version_conflicts') and check_value > 0
