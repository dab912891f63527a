{{ config(meta={'dagster': {'ref': {'name': 'dds_money_gate_v'}}}) }}
{{ behind_the_gate('money') }}

-- The marts add amounts up as they are, so a second currency holds them back.
select currency, count() as orders, any(order_id) as an_order_id
from {{ ref('dds_order') }}
where currency is not null and (select uniqExact(currency) from {{ ref('dds_order') }}) > 1
group by currency
