{{ config(meta={'topic': 'geo_events'}) }}

select {{ kafka_message() }}
from {{ source('kafka', 'geo_events') }}
