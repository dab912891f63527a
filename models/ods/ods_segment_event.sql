-- noqa: disable=layout.indent
{% set page = ['url', 'path', 'referrer', 'title'] -%}

with calls as (
    {% call(messages) typed_messages(source('stg', 'segment_raw'), also=[
        'context.page.url', 'context.page.path', 'context.page.referrer', 'context.page.title',
    ], types={'properties': 'Map(String, String)'}) %}
    with opened as (
        select
            *,
            message.properties as given,
            lower(message.type) = 'page' as is_page,
            -- A call lists its products, or is about one.
            JSONExtract(given['products'], 'Array(Map(String, String))') as listed,
            empty(listed) and {{ first_of('given', ['sku', 'product_id', 'productId']) }} != '' as is_about_one,
            arrayConcat(listed, arrayFilter(_ -> is_about_one, [given])) as goods
        from {{ messages }}
    )

    select
        *,
        -- A server's page call has its page in the properties alone. In other calls, `url` is a product's.
        {%- for name in page %}
        if(
            is_page and message.context.page.{{ name }} = '', given['{{ name }}'], message.context.page.{{ name }}
        ) as sent_{{ name }},
        {%- endfor %}
        mapFilter(
            (key, _) -> not (is_page and key in {{ in_list(page + ['search']) }}), given
        ) as sent_properties,
        {{ first_of('given', ['order_id', 'orderId']) }} as sent_order_id,
        if(sent_order_id = '', '', {{ first_of('given', ['revenue', 'total', 'value']) }}) as sent_revenue,
        given['currency'] as sent_currency,
        {{ products_in(
            'goods', ['sku', 'product_id', 'productId', 'id'], ['name'], ['category'], ['price'], ['quantity']
        ) }} as sent_products
    from opened
    {% endcall %}
)

-- The collector's clock less the device's, at one moment, is how wrong the device is.
select
    *,
    if(has(parse_errors, 'timestamp'), null, coalesce(timestamp, fromUnixTimestamp64Micro(
        toUnixTimestamp64Micro(originalTimestamp)
        + ifNull(toUnixTimestamp64Micro(receivedAt) - toUnixTimestamp64Micro(sentAt), 0),
        'UTC'
    ))) as event_timestamp
from calls
