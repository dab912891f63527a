{{ config(materialized='ods', unique_key='click_id', partition_by='received_date', meta={'raw': 'geo_raw'}) }}

with messages as (
    {{ typed_messages('geo_raw', {
        'click_id': 'uuid',
        'geo_latitude': 'degrees',
        'geo_longitude': 'degrees',
        'geo_country': 'label',
        'geo_timezone': 'label',
        'geo_region_name': 'label',
        'ip_address': 'text',
    }) }}
)

select
    * except (is_json_object, raw),
    toDate(received_at, {{ zone() }}) as received_date,
    multiIf(not is_json_object, 'bad_json', click_id is null, 'bad_key', '') as error,
    if(error = '', '', raw) as rejected_raw
from messages
