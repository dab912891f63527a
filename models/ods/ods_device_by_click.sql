{{ config(materialized='ods', unique_key='click_id', partition_by='received_date', meta={'raw': 'device_raw'}) }}

with messages as (
    {{ typed_messages('device_raw', {
        'click_id': 'uuid',
        'user_domain_id': 'uuid',
        'user_custom_id': 'id',
        'device_type': 'label',
        'device_is_mobile': 'flag',
        'os': 'label',
        'os_name': 'label',
        'os_timezone': 'label',
    }) }}
)

select
    * except (is_json_object, raw),
    toDate(received_at, {{ zone() }}) as received_date,
    multiIf(not is_json_object, 'bad_json', click_id is null, 'bad_key', '') as error,
    if(error = '', '', raw) as rejected_raw
from messages
