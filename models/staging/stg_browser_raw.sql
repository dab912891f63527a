{{ config(meta={'topic': 'browser_events'}) }}

select {{ kafka_message() }}
from {{ source('kafka', 'browser_events') }}
