{{ config(alias='dq_summary', materialized='rebuilt', order_by='check_date, layer, table_name, check_name') }}

-- Each branch lists its checks as (layer, table, check, value).
with {{ declarations() | map(attribute='table') | list }} as ods_names,
{{ declarations() | map(attribute='raw') | list }} as raw_names,

checks as (
    select
        day as check_date,
        [
            ('stg', transform(toString(table_name), ods_names, raw_names, ''), 'total_rows', deliveries),
            ('ods', toString(table_name), 'rejected_rows', if(error != '', deliveries, 0))
        ] as results
    from {{ ref('ods_delivery_daily') }}

    union all

    select toDate(removed_at, {{ zone() }}), [('stg', table_name, reason || '_rows', rows_removed)]
    from {{ meta_table('removal') }}

    union all

    select
        day,
        [
            ('ods', toString(table_name), 'total_rows', current_rows),
            ('ods', toString(table_name), 'cancelled_rows', cancelled_rows),
            ('ods', toString(table_name), 'superseded_rows', superseded_rows),
            ('ods', toString(table_name), 'identity_conflicts', identity_conflicts),
            ('ods', toString(table_name), 'version_conflicts', version_conflicts)
        ]
    from {{ ref('ods_key_daily') }}

    union all

    select
        event_date,
        [
            ('dds', 'event', 'total_rows', if(source = 'tracker', events + excluded_events, 0)),
            ('dds', 'event', 'orphan_events', orphan_events),
            ('dds', 'event', 'location_not_found', events_without_location),
            ('dds', 'event', 'device_not_found', events_without_device),
            ('dds', 'event', 'geo_not_found', events_without_geo),
            ('dds', 'event_v', 'total_rows', events),
            ('dds', 'event_v', 'excluded_events', excluded_events),
            ('dds', 'event_v', 'events_without_client', events_without_client)
        ]
    from {{ ref('dds_event_daily') }}

    union all

    select received_date, [('dds', 'click', 'total_rows', count())]
    from {{ ref('dds_click') }}
    group by received_date

    union all

    select session_date, [('dds', 'session', 'total_rows', count())]
    from {{ ref('dds_session') }}
    group by session_date

    union all

    select
        order_date,
        [('dds', 'order', 'total_rows', count()), ('dds', 'order', 'unknown_statuses', countIf(status is null))]
    from {{ ref('dds_order') }}
    group by order_date
)

select
    check_date,
    result.1 as layer,
    result.2 as table_name,
    result.3 as check_name,
    sum(result.4) as check_value
from checks
array join results as result
group by check_date, layer, table_name, check_name
