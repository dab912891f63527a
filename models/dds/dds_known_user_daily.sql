{{ config(materialized='rebuilt', alias='known_user_daily', order_by='event_date, user_id') }}

-- A purchase today makes a known user in past days, so this table is written whole.
with owners as ({{ cookie_owners() }})

select distinct parts.event_date, owners.user_id
from {{ ref('dds_session_part') }} as parts
inner join owners on parts.client_id = owners.client_id
