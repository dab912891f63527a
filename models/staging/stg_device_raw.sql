{{ config(meta={'topic': 'device_events'}) }}

select {{ kafka_message() }}
from {{ source('kafka', 'device_events') }}
