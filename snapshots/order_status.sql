{% snapshot order_status %}

{{ history_table('order_id', check_cols=['status', 'total']) }}

select order_id, user_id, status, original_total as total, updated_at
from {{ ref('dds_order') }}

{% endsnapshot %}
