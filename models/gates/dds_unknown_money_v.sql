{{ config(schema='dds', alias='unknown_money_v') }}

with orders as (
    select * from {{ ref('dds_order') }}
    where not is_test
),

-- A word is quoted as CSV wants it, so that the line can be pasted whatever the shop calls its status.
statuses as (
    select
        'an unknown order status' as cause,
        order_date as day,
        count() as n_orders,
        'Add the line `'
        || if(match(source_status, '[",]'), '"' || replaceAll(source_status, '"', '""') || '"', source_status)
        || ',paid` to seeds/order_statuses.csv, or with created, cancelled or refunded in place of paid.' as advice
    from orders
    where status is null
    group by order_date, source_status
),

unrated as (
    select order_date as day, toString(currency) as currency from orders
    where exchange_rate is null
    union all
    select cost_date, currency from {{ ref('dds_ad_cost') }}
    where exchange_rate is null
),

-- One rate, dated by the first order or cost that lacks one, serves all the later ones.
currencies as (
    select
        'a currency without a rate' as cause,
        day,
        count() as n_orders,
        {% if not setting('currency') %}
            'Several currencies are named: set CLICKSTREAM_CURRENCY to the one to report in. If that is not '
            || currency || ', add'
        {% else %}
            'Add'
        {% endif %}
        || ' the line `' || toString(min(day) over (partition by currency)) || ',' || currency
        || ',RATE` to seeds/exchange_rates.csv, where RATE is what one ' || currency || ' is worth in '
        || '{{ setting('currency') | upper or 'the reporting currency' }}.' as advice
    from unrated
    group by day, currency
)

select cause, day, n_orders as bad_rows, assumeNotNull(toString(advice)) as way_back from statuses
union all
select cause, day, n_orders, assumeNotNull(toString(advice)) from currencies
