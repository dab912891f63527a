{{ config(schema='dds', alias='money_faults_v') }}

select cause, day, bad_rows, way_back from {{ ref('ods_faults_v') }}
where not is_of_events

union all

select cause, day, bad_rows, way_back from {{ ref('dds_unknown_money_v') }}
