-- noqa: disable=layout.indent
{% set page = ['page_location', 'page_referrer', 'page_title'] -%}
{%- set value = 'Tuple(string_value String, int_value String, float_value String, double_value String)' -%}

{% call(messages) typed_messages(source('stg', 'ga4_raw'), also=[
    'ecommerce.transaction_id', 'ecommerce.purchase_revenue', 'is_active_user', 'traffic_source.medium',
], types={
    'event_params': 'Array(Tuple(key String, value ' ~ value ~ '))',
    'items': 'Array(Tuple(item_id String, item_name String, item_category String, price String, quantity String))',
}) %}

-- A parameter's value is in one of four fields, by its type.
with flattened as (
    select
        *,
        mapFilter((_, value) -> value not in ('', '(not set)'), cast(
            arrayMap(each -> (each.1, each.2.1 || each.2.2 || each.2.3 || each.2.4), message.event_params),
            'Map(String, String)'
        )) as parameters,
        arrayMap(item -> (
            {%- for place in [1, 2, 3] %}
            if(item.{{ place }} = '(not set)', '', item.{{ place }}),
            {%- endfor %}
            item.4, item.5
        ), message.items) as sent_products
    from {{ messages }}
)

select
    *,
    -- The export has no event id. Events of one batch share a timestamp, and only newer exports number them.
    lower(hex(MD5(concatWithSeparator(
        '\t', message.stream_id, message.user_pseudo_id, message.event_timestamp, message.event_name,
        message.batch_page_id, message.batch_ordering_id,
        if(
            message.batch_event_index != '', message.batch_event_index,
            toString((mapSort((key, value) -> (key, value), parameters), arraySort(sent_products)))
        )
    )))) as sent_event_key,
    -- An intraday row lacks these two. It gives way to the daily one, whichever comes first.
    toString(message.is_active_user != '' or message.traffic_source.medium != '') as sent_is_daily,
    {%- for name in page %}
    parameters['{{ name }}'] as sent_{{ name }},
    {%- endfor %}
    mapFilter((key, _) -> key not in {{ in_list(page) }}, parameters) as sent_properties,
    if(
        message.ecommerce.transaction_id in ('', '(not set)'), parameters['transaction_id'],
        message.ecommerce.transaction_id
    ) as sent_order_id,
    if(
        sent_order_id != '' and message.ecommerce.purchase_revenue = '', parameters['value'],
        message.ecommerce.purchase_revenue
    ) as sent_revenue,
    parameters['currency'] as sent_currency
from flattened

{% endcall %}
