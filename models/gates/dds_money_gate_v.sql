{{ config(schema='dds', alias='money_gate_v') }}

{{ gate_report('money', ref('dds_money_faults_v')) }}
