{{ config(meta={'topic': 'orders'}) }}

select {{ kafka_message() }}
from {{ source('kafka', 'orders') }}
