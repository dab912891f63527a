{{ config(materialized='lookup', unique_key='sku') }}

select sku, name, category, price from {{ ref('product_catalog') }}
