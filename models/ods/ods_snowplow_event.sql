-- noqa: disable=layout.indent
{% set snowplow = 'com_snowplowanalytics_snowplow' -%}
{%- set described = 'Array(Tuple(schema String, data String))' -%}

{% call(messages) typed_messages(source('stg', 'snowplow_raw'), also=[
    'contexts', 'derived_contexts', 'unstruct_event', 'derived_tstamp', 'domain_userid',
    'se_category', 'se_label', 'se_property', 'se_value', 'tr_orderid', 'tr_total', 'tr_currency',
    'ti_sku', 'ti_name', 'ti_category', 'ti_price', 'ti_quantity',
]) %}

-- A TSV line has its entities and its self-describing event in three cells of JSON. The SDK's JSON and the events
-- table have a column for each schema instead.
with unpacked as (
    select
        *,
        {{ read_json('message.contexts', described, 'data') }} as sent_entities,
        {{ read_json('message.derived_contexts', described, 'data') }} as derived_entities,
        {{ read_json('message.unstruct_event', 'Map(String, String)', 'data') }} as described_event,
        cast(mapFilter(
            (name, value) -> value not in ('', '[]') and (name like 'contexts\\_%' or name like 'unstruct\\_event\\_%'),
            {{ read_json('json', 'Map(String, String)') }}
        ), 'Array(Tuple(String, String))') as schema_columns
    from {{ messages }}
),

-- Both ways as one. An entity is its vendor and name, spelt as in a column's name, and a JSON array of its values.
unified as (
    select
        * except (sent_entities, derived_entities, described_event, schema_columns),
        arrayConcat(
            arrayMap(
                each -> (translate(substringIndex(substring(each.1, 6), '/', 2), './', '__'), '[' || each.2 || ']'),
                arrayConcat(sent_entities, derived_entities)
            ),
            arrayMap(each -> (replaceRegexpAll(each.1, '^contexts_|(_[0-9]+)+$', ''), each.2), schema_columns)
        ) as entities,
        JSONExtract(
            if(empty(described_event), arrayFirst(each -> each.1 like 'u%', schema_columns).2, described_event['data']),
            'Map(String, String)'
        ) as payload,
        toString(
            (message.unstruct_event != '' and empty(described_event))
            or (message.contexts != '' and empty(sent_entities) and not isValidJSON(message.contexts))
        ) as sent_has_broken_json
    from unpacked
),

picked as (
    select
        * except (entities),
        {%- for alias, name in {
            'goods': snowplow ~ '_ecommerce_product',
            'transactions': snowplow ~ '_ecommerce_transaction',
            'sessions': snowplow ~ '_client_session',
            'phones': snowplow ~ '_mobile_context',
            'screens': 'com_snowplowanalytics_mobile_screen',
            'iab_checks': 'com_iab_snowplow_spiders_and_robots',
            'agents': 'nl_basjes_yauaa_context',
        }.items() %}
        arrayFlatten(arrayMap(
            each -> JSONExtract(each.2, 'Array(Map(String, String))'),
            arrayFilter(each -> each.1 = '{{ name }}', entities)
        )) as {{ alias }}{{ ',' if not loop.last }}
        {%- endfor %}
    from unified
)

-- Some warehouses store an entity's keys in snake case.
select
    * except (payload, goods, transactions, sessions, phones, screens, iab_checks, agents),
    if(message.derived_tstamp != '', message.derived_tstamp, message.collector_tstamp) as sent_event_tstamp,
    if(
        message.domain_userid != '', message.domain_userid,
        {{ first_of('sessions[1]', ['userId', 'user_id']) }}
    ) as sent_cookie,
    {{ first_of('phones[1]', ['osType', 'os_type']) }} as sent_phone_os,
    {{ first_of('phones[1]', ['deviceModel', 'device_model']) }} as sent_phone_model,
    if(message.event_name = 'screen_view', payload['name'], screens[1]['name']) as sent_screen_name,
    if(
        {{ first_of('agents[1]', ['deviceClass', 'device_class']) }} like 'Robot%', 'true',
        {{ first_of('iab_checks[1]', ['spiderOrRobot', 'spider_or_robot']) }}
    ) as sent_is_robot,
    mapConcat(payload, map(
        'category', message.se_category, 'label', message.se_label,
        'property', message.se_property, 'value', message.se_value
    )) as sent_properties,
    -- Before the e-commerce entities, an order and its items had fields of their own, and a cart's item was the event.
    if(empty(transactions), message.tr_orderid, transactions[1]['transaction_id']) as sent_order_id,
    if(empty(transactions), message.tr_total, transactions[1]['revenue']) as sent_revenue,
    if(empty(transactions), message.tr_currency, transactions[1]['currency']) as sent_currency,
    multiIf(
        notEmpty(goods) or mapContains(payload, 'sku'),
        {{ products_in(
            'if(empty(goods), [payload], goods)',
            ['id', 'sku'], ['name'], ['category'], ['price', 'unitPrice', 'unit_price'], ['quantity']
        ) }},
        message.ti_sku != '',
        [(message.ti_sku, message.ti_name, message.ti_category, message.ti_price, message.ti_quantity)],
        []
    ) as sent_products
from picked

{% endcall %}
