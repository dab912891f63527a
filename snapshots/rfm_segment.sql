{% snapshot rfm_segment %}

{{ config(unique_key='user_id', strategy='check', check_cols=['rfm_segment'], order_by='user_id', meta={'fenced': true}) }}

select user_id, rfm_segment, calculation_date
from {{ ref('dm_rfm_user_metrics') }}

{% endsnapshot %}
