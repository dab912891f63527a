-- received_date is left out: under a filter on it, FINAL would miss a later delivery on another day.
select * except (precedence, received_date)
from {{ ref('ods_location_event') }} final
