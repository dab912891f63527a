{{ config(materialized='daily', partition_by='day', meta={'dirty_days': 'days_of_earlier_deliveries'}) }}

{{ fates_of_deliveries('device_by_click', timed=false) }}
