{{ config(alias='subject_v') }}

with messages as (
    {{ subjects_of('browser_raw', {'event': 'event_id', 'click': 'click_id', 'order': 'purchase_id'}) }}
    union all
    {{ subjects_of('location_raw', {'event': 'event_id'}) }}
    union all
    {{ subjects_of('device_raw', {'click': 'click_id', 'cookie': 'user_domain_id', 'user': 'user_custom_id'}) }}
    union all
    {{ subjects_of('geo_raw', {'click': 'click_id'}) }}
    union all
    {{ subjects_of('hits_raw', {'hit': 'WatchID', 'cookie': 'ClientID', 'order': 'purchaseID'}) }}
    union all
    {{ subjects_of('orders_raw', {'order': 'order_id', 'user': 'user_id'}) }}
),

tagged as (
    select
        *,
        arrayFilter(
            id -> not endsWith(id, ':'),
            ['user:' || user_id, 'cookie:' || cookie, 'click:' || click_id, 'event:' || event_id, 'hit:' || hit_id]
        ) || arrayMap(id -> 'order:' || id, order_ids) as ids,
        -- Ids that are unmistakable count wherever they stand: in a URL, an unknown field or a broken message.
        if(
            multiSearchAny(raw, ['@', '%40']),
            extractAll(
                lowerUTF8(decodeURLComponent(replaceRegexpAll(raw, '\\\\[nrt]', ' '))),
                '[\\pL\\pN_.+-]+@[\\pL\\pN_-]+(?:\\.[\\pL\\pN_-]+)+'
            ),
            []
        ) as addresses,
        extractAll(
            lower(decodeURLComponent(raw)), '[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}|[0-9]{15,}'
        ) as long_ids
    from messages
)

select
    table_name,
    kinds,
    batch_id,
    delivery_id,
    user_id,
    cookie,
    click_id,
    order_ids,
    arrayFirst(id -> startsWith(id, kinds[1] || ':'), ids) as own_id,
    ids,
    arrayMap(id -> 'user:' || id, addresses || long_ids) || arrayMap(id -> 'cookie:' || id, long_ids) as mentions
from tagged
