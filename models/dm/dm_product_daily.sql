{{ config(alias='product_daily', materialized='rebuilt', order_by='date, sku') }}
{{ behind_the_gate() }}

with facts as (
    select
        event_date as date, toNullable(sku) as sku, views as n_views, carts as n_carts,
        0 as n_orders, 0 as n_units, {{ money(0) }} as earned
    from {{ ref('dds_product_interest') }}

    union all

    select order_date, sku, 0, 0, uniqExactIf(order_id, not is_adjustment), sum(units), sum(revenue)
    from {{ ref('dds_order_line_v') }}
    group by order_date, sku
)

select
    date,
    sku,
    sum(n_views) as views,
    sum(n_carts) as carts,
    sum(n_orders) as orders,
    sum(n_units) as units,
    sum(earned) as revenue
from facts
group by date, sku
