{{ config(materialized='rebuilt', alias='ad_cost', order_by='cost_date') }}

with {{ private_pattern() }} as private_pattern,

{{ channel_constants() }} as rules,

sent as (
    select
        cost_date,
        {% for tag in ['source', 'medium', 'campaign'] %}
            {{ as_tag(tag) }} as utm_{{ tag }},
        {% endfor %}
        {{ as_tag('account') }} as ad_account,
        -- A delivery is a message, or a file. In a recorded stream, it is the rows that were received together.
        (in_load, if(in_load = '', cost_key, 0), if(received_at = ingest_ts, toDateTime64(0, 6), received_at))
            as delivery,
        (received_at, ingest_ts, position, cost_key) as arrival,
        upperUTF8(currency) as sent_currency,
        cost as original_cost,
        clicks as sent_clicks,
        impressions as sent_impressions
    from {{ current_rows('ods_ad_cost') }}
),

latest as (
    select * from sent
    qualify delivery = argMax(delivery, arrival) over (
        partition by cost_date, utm_source, utm_medium, utm_campaign, ad_account
    )
),

totals as (
    select
        cost_date, utm_source, utm_medium, utm_campaign, ad_account, sent_currency,
        sum(original_cost) as spent,
        sum(ifNull(sent_clicks, 0)) as clicks,
        sum(ifNull(sent_impressions, 0)) as impressions,
        {{ tag_lookups() }}
    from latest
    group by cost_date, utm_source, utm_medium, utm_campaign, ad_account, sent_currency
),

ordered_in as (
    select distinct toString(currency) as code from {{ ref('dds_order') }}
    where currency is not null and not is_test
),

-- Costs decide the reporting currency only while no order names one.
currencies as (
    select code from ordered_in
    union all
    select sent_currency from latest
    where (select count() from ordered_in) = 0
),

rated as ({{ with_exchange_rate('totals', 'sent_currency', 'cost_date', 'select code from currencies') }})

select
    cost_date,
    toLowCardinality(ifNull({{ channel_of_tags() }}, 'other')) as channel,
    utm_source,
    utm_medium,
    utm_campaign,
    ad_account as account,
    {{ converted('spent') }} as cost,
    clicks,
    impressions,
    sent_currency as currency,
    exchange_rate,
    {{ money('spent') }} as original_cost
from rated
