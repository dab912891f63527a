{{ config(materialized='daily', alias='exposure', partition_by='event_date', order_by='experiment, variant') }}

with {{ private_pattern() }} as private_pattern,

assumeNotNull((
    select
        arrayDistinct(arrayPushBack(
            groupArray((
                coalesce(nullIf(trimBoth(experiment_key), ''), 'experiment_id'),
                coalesce(nullIf(trimBoth(variant_key), ''), 'variation_id')
            )),
            ('experiment_id', 'variation_id')
        ))
    from {{ ref('experiments') }}
)) as keys,

events as (
    select event_date, event_time, client_id, login_id, properties from {{ ref('dds_event_v') }}
    where {{ changed('event_date') }} and hasAny(mapKeys(properties), keys.1)
        and coalesce(client_id, login_id) is not null
)

select
    event_date,
    {{ redacted('trimBoth(properties[pair.1])') }} as experiment,
    {{ redacted('trimBoth(properties[pair.2])') }} as variant,
    client_id,
    login_id,
    min(event_time) as exposed_at
from events
array join keys as pair
where experiment != '' and variant != ''
group by event_date, experiment, variant, client_id, login_id
