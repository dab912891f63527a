{{ config(schema='dds', alias='events_gate_v') }}

{{ gate_report('events', ref('dds_event_faults_v')) }}
