{% snapshot rfm_segment %}

{{ history_table('user_id', check_cols=['rfm_segment']) }}

select user_id, rfm_segment, calculation_date
from {{ ref('dm_rfm_user_metrics') }}

{% endsnapshot %}
