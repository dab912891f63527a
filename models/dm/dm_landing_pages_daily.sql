{{ config(
    alias='landing_pages_daily', materialized='daily', partition_by='session_date', order_by='site, entry_page, channel'
) }}
{{ behind_the_gate('events') }}

with firsts as (
    select first_source, client_id, first_session_start from {{ ref('dds_visitor') }}
    where {{ changed('first_date') }}
)

select
    session_date,
    site,
    entry_page,
    channel,
    count() as sessions,
    countIf(pageviews <= 1 and carts = 0 and purchases = 0) as bounces,
    countIf((toString(source), client_id, session_start) in (select * from firsts)) as first_sessions,
    countIf(purchases > 0) as buying_sessions
from {{ ref('dds_session') }}
where {{ changed('session_date') }}
group by session_date, site, entry_page, channel
