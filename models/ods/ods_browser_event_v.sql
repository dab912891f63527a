-- A key is only ever in one day's partition, so FINAL can take each day by itself.
select * except (precedence)
from {{ ref('ods_browser_event') }} final
settings do_not_merge_across_partitions_select_final = 1
