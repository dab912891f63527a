{{ config(alias='excluded_event_v') }}

select * except (sequence, outside_referer, click_id_name, click_id_hash, arrival_rank, channel)
from {{ ref('dds_classified_event') }}
where excluded_as is not null
