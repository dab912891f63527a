{{ config(materialized='daily', alias='product_interest', partition_by='event_date', order_by='sku') }}

-- Metrica says what happened to each product, and may do so in a page view. The others say it of the whole event.
with shown as (
    select
        event_date,
        event_type,
        arrayDistinct(arrayZip(product_id, arrayResize(product_event_type, length(product_id)))) as products
    from {{ ref('dds_event_v') }}
    where {{ changed('event_date') }} and notEmpty(product_id)
)

select
    event_date,
    trimBoth(product.1) as sku,
    countIf(product.2 = 'detail' or (product.2 = '' and event_type = 'product_view')) as views,
    countIf(product.2 = 'add' or (product.2 = '' and event_type = 'add_to_cart')) as carts
from shown
array join products as product
where sku != ''
group by event_date, sku
having views + carts > 0
