select
    *,
    kafka_topic != '' as via_kafka
from ({{ typed_messages(source('stg', 'browser_raw')) }})
