{{ config(schema='dds', alias='event_faults_v') }}

select cause, day, bad_rows, way_back from {{ ref('ods_faults_v') }}
where is_of_events

union all

select
    'orphans, which are events without their click',
    event_date,
    orphan_events,
    'Deliver the missing device_events or geo_events, or accept the loss: add the line `'
    || toString(event_date) || ',<reason>` to seeds/accepted_orphan_days.csv'
from {{ ref('dds_orphans_v') }}
where is_red

union all

select
    'dds.event differs from ODS',
    event_date,
    uniqExact(event_id),
    'If only some models were run, run them all. Else dds.event_audit lists the rows, and this writes the table '
    || 'again: dbt build --full-refresh --select dds_event+'
from {{ ref('dds_event_audit') }}
group by event_date

union all

select cause, day, bad_rows, way_back from {{ ref('dds_double_tracking_v') }}
