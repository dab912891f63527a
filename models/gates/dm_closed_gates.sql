{{ config(schema='dm', alias='closed_gates', materialized='rebuilt', order_by='gate, cause') }}

-- It reads what the gates read, since dbt builds nothing below a closed gate.
{{ gate_report('events', ref('dds_event_faults_v')) }}
union all
{{ gate_report('money', ref('dds_money_faults_v')) }}
