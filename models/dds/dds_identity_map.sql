{{ config(materialized='rebuilt', alias='identity_map', order_by='client_id, user_id') }}

with purchases as (
    select declared.client_id as cookie, declared.login_id as login, event_time, order_id, orders.user_id as buyer
    from {{ ref('dds_purchase') }} as declared
    inner join {{ ref('dds_order') }} as orders using (order_id)
    where orders.user_id is not null and not orders.is_test
),

logins as (
    select client_id as cookie, login_id as login, max(last_seen_at) as seen_at
    from {{ ref('dds_login') }}
    group by cookie, login
),

only_logins as (
    select cookie, any(login) as only_login from logins
    group by cookie
    having count() = 1
),

-- A login meets a buyer in a purchase made under it, or from a cookie that has had no other login.
met as (
    select coalesce(purchases.login, only_logins.only_login) as met_login, any(buyer) as met_buyer
    from purchases
    left join only_logins on purchases.cookie = only_logins.cookie
    group by met_login
    having uniqExact(buyer) = 1
),

sightings as (
    select cookie, buyer as person, toNullable(order_id) as bought, event_time
    from purchases
    where cookie is not null

    union all

    select logins.cookie, coalesce(met.met_buyer, logins.login), null, logins.seen_at
    from logins
    left join met on logins.login = met.met_login
),

links as (
    select
        assumeNotNull(cookie) as client_id,
        assumeNotNull(person) as user_id,
        minIfOrNull(event_time, bought is not null) as first_purchase_at,
        maxIfOrNull(event_time, bought is not null) as last_purchase_at,
        uniqExact(bought) as order_count,
        maxIfOrNull(event_time, bought is null) as last_login_at
    from sightings
    group by client_id, user_id
)

-- NULLs sort last, so any buyer comes before a mere login.
select
    client_id,
    user_id,
    first_purchase_at,
    last_purchase_at,
    order_count,
    toBool(row_number() over (
        partition by client_id order by last_purchase_at desc, last_login_at desc, user_id desc
    ) = 1) as is_current,
    last_login_at
from links
