{{ config(materialized='ods', unique_key='event_id', partition_by='received_date', meta={'raw': 'location_raw'}) }}

with messages as (
    {{ typed_messages('location_raw', {
        'event_id': 'uuid',
        'page_url': 'text',
        'page_url_path': 'label',
        'referer_url': 'text',
        'referer_medium': 'label',
        'utm_source': 'label',
        'utm_medium': 'label',
        'utm_campaign': 'label',
        'utm_content': 'label',
    }) }}
)

select
    * except (is_json_object, raw),
    toDate(received_at, {{ zone() }}) as received_date,
    multiIf(not is_json_object, 'bad_json', event_id is null, 'bad_key', '') as error,
    if(error = '', '', raw) as rejected_raw
from messages
