{{ config(materialized='daily', partition_by='error_date', order_by='batch_id, delivery_id') }}

{{ rejected_deliveries('geo_by_click') }}
