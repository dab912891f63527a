{{ config(severity='warn') }}

-- A tracker has its own idea of a visit, and a late event splits a session until it comes, so a small gap is
-- normal. A wide one means another timeout, a broken clock or cookies that do not last.
select event_date, source, visits, sessions
from {{ ref('dm_dq_visits') }}
where abs(sessions - visits) > greatest(5, 0.05 * visits)
