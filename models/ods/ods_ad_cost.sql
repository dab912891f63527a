-- The rows of one file add up, so each is a key of its own. dds.ad_cost picks the latest delivery.
select
    *,
    toTimeZone(toDateTime64(toString(date), 6, {{ zone() }}), 'UTC') as starts_at,
    if(line = 0, '', toString(load_id)) as in_load,
    greatest(line, kafka_offset) as position,
    sipHash64(toString((date, source, medium, campaign, account, in_load, line))) as cost_key
from ({{ typed_messages(source('stg', 'ad_costs_raw')) }})
