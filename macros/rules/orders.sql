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


{#
  The rows of `amounts` with their `exchange_rate`: 1, or the latest on or before `day`, or NULL while there is none.
  Unless it is set, the reporting currency is the only one in `named`, a query of one column `code`.
#}
{% macro with_exchange_rate(amounts, currency, day, named) -%}
    with (
        select coalesce(nullIf(upper('{{ clickstream.setting('currency') }}'), ''), if(uniqExact(code) = 1, any(code), null))
        from ({{ named }})
    ) as reporting_currency
    select
        amounts.*,
        if({{ currency }} is null or {{ currency }} = reporting_currency, 1, rates.day_rate) as exchange_rate
    from {{ amounts }} as amounts
    left asof join (
        select upperUTF8(trimBoth(currency)) as rate_currency, date as rate_date, max(rate) as day_rate
        from {{ ref('exchange_rates') }}
        where rate > 0 and reporting_currency is not null
        group by rate_currency, rate_date
    ) as rates on amounts.{{ currency }} = rates.rate_currency and amounts.{{ day }} >= rates.rate_date
{%- endmacro %}


{# An amount, in the reporting currency. #}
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
