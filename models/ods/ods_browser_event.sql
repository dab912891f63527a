{{ config(
    materialized='ods',
    unique_key='event_id',
    partition_by='event_date',
    meta={
        'raw': 'browser_raw',
        'version': 'version',
        'time': 'event_timestamp',
        'required': ['event_timestamp', 'version'],
    },
) }}

with messages as (
    {{ typed_messages('browser_raw', {
        'event_id': 'uuid',
        'event_timestamp': 'time',
        'version': 'UInt64',
        'event_type': 'label',
        'click_id': 'uuid',
        'browser_name': 'label',
        'browser_user_agent': 'label',
        'browser_language': 'label',
        'purchase_id': 'id[]',
        'purchase_revenue': 'money[]',
        'product_ids': 'text[]',
    }, defaults={'version': 1}) }}
)

select
    * except (is_json_object, raw),
    toDate(event_timestamp, {{ zone() }}) as event_date,
    kafka_topic != '' as via_kafka,
    multiIf(
        not is_json_object, 'bad_json',
        event_id is null, 'bad_key',
        event_timestamp is null, 'bad_time',
        {{ is_implausible('event_timestamp') }}, 'time_out_of_range',
        version is null, 'bad_version',
        ''
    ) as error,
    if(error = '', '', raw) as rejected_raw
from messages
