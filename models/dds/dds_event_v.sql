select
    * except (sequence, is_bot, click_id_name) replace (
        toLowCardinality(coalesce(url_path, {{ url_path('url') }})) as url_path,
        {{ device_category('device_category') }} as device_category
    )
from {{ ref('dds_source_event_v') }}
