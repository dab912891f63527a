{{ config(meta={'topic': 'location_events'}) }}

select {{ kafka_message() }}
from {{ source('kafka', 'location_events') }}
