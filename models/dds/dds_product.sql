{{ config(alias='product') }}

select sku, name, category, price from {{ ref('product_catalog') }}
