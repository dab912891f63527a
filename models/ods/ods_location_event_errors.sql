{{ config(materialized='daily', partition_by='error_date', order_by='batch_id, delivery_id') }}

{{ rejected_deliveries('location_event') }}
