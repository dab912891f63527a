{% snapshot order_status %}

{{ config(unique_key='order_id', strategy='check', check_cols=['status', 'total'], order_by='order_id', meta={'fenced': true}) }}

select order_id, user_id, status, total, updated_at
from {{ ref('dds_order') }}

{% endsnapshot %}
