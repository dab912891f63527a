{{ config(meta={'topic': 'hits'}) }}

select {{ kafka_message() }}
from {{ source('kafka', 'hits') }}
