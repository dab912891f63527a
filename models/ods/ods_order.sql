{{ config(
    materialized='ods',
    unique_key='order_id',
    partition_by='order_date',
    meta={
        'raw': 'orders_raw',
        'version': 'toUnixTimestamp64Micro(coalesce(updated_at, received_at))',
        'time': 'created_at',
        'required': ['created_at', 'status', 'total'],
    },
) }}

with messages as (
    {{ typed_messages('orders_raw', {
        'order_id': 'order_id',
        'user_id': 'id',
        'status': 'word',
        'created_at': 'time',
        'updated_at': 'time',
        'items_total': 'money',
        'discount': 'money',
        'delivery': 'money',
        'total': 'money',
        'currency': 'word',
        'items': 'items',
        'snapshot_date': 'date',
        'refunded': 'money',
        'tax': 'money',
        'is_test': 'flag',
        'cancelled_at': 'time',
    }, not_content=['snapshot_date']) }}
)

select
    * except (is_json_object, raw),
    toDate(created_at, {{ zone() }}) as order_date,
    multiIf(
        not is_json_object, 'bad_json',
        order_id is null, 'bad_key',
        created_at is null, 'bad_time',
        {{ is_implausible('created_at') }}, 'time_out_of_range',
        has(parse_errors, 'updated_at') or ifNull({{ is_implausible('updated_at') }}, false), 'bad_version',
        status is null, 'bad_status',
        total is null, 'bad_total',
        ''
    ) as error,
    if(error = '', '', raw) as rejected_raw
from messages
