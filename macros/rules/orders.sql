{#
  The tracker and the backend must spell an order's id the same way to be matched. If yours differ, by a
  prefix or by letter case, make them agree here: the next build applies it to all history.
#}
{% macro normalize_order_id(id) -%}
    nullIf(replaceRegexpOne(trimBoth({{ id }}), '^# *', ''), '')
{%- endmacro %}


{# Sums and products are wider than their terms. Money is always Decimal(18, 2). #}
{% macro money(amount) -%}
    toDecimal64({{ amount }}, 2)
{%- endmacro %}


{# Anyone can send a tracker any amount. A sum that overflows is NULL rather than a failed build. #}
{% macro declared_money(amount) -%}
    if(abs({{ amount }}) < 10000000000000000, accurateCastOrNull({{ amount }}, 'Decimal(18, 2)'), null)
{%- endmacro %}


{# Paid revenue, everywhere, is the `total` of these orders, dated by `order_date`. #}
{% macro paid_orders() -%}
    select * from {{ ref('dds_order') }} where status = 'paid'
{%- endmacro %}


{# Where one user is needed for a cookie, it is the cookie's latest buyer. #}
{% macro cookie_owners() -%}
    select client_id, user_id from {{ ref('dds_identity_map') }} where is_current
{%- endmacro %}


{# For each order, the first purchase event that names it and has a client. #}
{% macro first_purchases() -%}
    select order_id, source, assumeNotNull(client_id) as client_id, event_time
    from (select * from {{ ref('dds_purchase') }} where client_id is not null)
    order by order_id, event_time, source, event_id
    limit 1 by order_id
{%- endmacro %}
