{{ config(alias='user_sessions_v', query_settings={'join_use_nulls': 1}) }}
{{ behind_the_gate('events') }}

with owners as ({{ cookie_owners() }})

select
    sessions.* except (site),
    owners.user_id as user_id,
    sessions.site
from {{ ref('dds_session') }} as sessions
left any join owners on sessions.client_id = owners.client_id
