{{ config(schema='dds', alias='double_tracking_v') }}

with audit as (
    select * from {{ ref('dds_overlap_audit') }}
),

starts as (
    select toString(source) as source, min(event_date) as since from {{ ref('dds_event_daily') }}
    group by source
),

ages as (
    select arraySort((name, day) -> (day, name), groupArray(source), groupArray(since)) as oldest_first from starts
),

-- The advice is to hand over from the source that started first, on the first day of the overlap.
handovers as (
    select
        *,
        arraySort(name -> indexOf(oldest_first, name), sources) as pair,
        min(event_date) over (partition by sources) as first_day
    from audit
    cross join ages
)

select
    pair[1] || ' and ' || pair[2] || ' declare the same orders' as cause,
    event_date as day,
    shared_orders as bad_rows,
    concat(
        'Say when each counts in seeds/source_periods.csv: for example, add the lines `',
        pair[1], ',,,', first_day - 1, '` and `', pair[2], ',,', first_day, ',`'
    ) as way_back
from handovers
