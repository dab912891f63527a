{#
  The tracker and the backend must spell an order's id the same way to be matched. If yours differ, by a prefix or by
  letter case, define `clickhouse__normalize_order_id` in your project: the next build applies it to all history.
#}
{% macro normalize_order_id(id) -%}
    {{ adapter.dispatch('normalize_order_id', 'clickstream')(id) }}
{%- endmacro %}


{% macro default__normalize_order_id(id) -%}
    nullIf(replaceRegexpOne(trimBoth({{ id }}), '^# *', ''), '')
{%- endmacro %}


{# A sum of money. It is wide enough for any number of the largest amounts that ODS accepts. #}
{% macro money(amount) -%}
    toDecimal128({{ amount }}, 2)
{%- endmacro %}


{# An amount of an order, in the reporting currency. #}
{% macro converted(amount) -%}
    toDecimal128(round(toDecimal256({{ amount }}, 2) * exchange_rate, 2), 2)
{%- endmacro %}


{# Paid revenue, everywhere, is the `paid_revenue` of these orders, dated by `order_date`. #}
{% macro paid_orders() -%}
    select * from {{ ref('dds_order') }} where status = 'paid' and not is_test
{%- endmacro %}


{# Where one user is needed for a cookie, it is the cookie's owner. #}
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
