{#
  Days with too many orphans: events whose click is not in `clicks`. The tables themselves are read, so
  an event put there by hand is found too.

  A streamed event may simply be ahead of its click. For `orphan_grace_seconds` it is `waiting`, and only
  after that `overdue`. Rows are returned for both; `fail_calc` picks which of them fail the test.
#}
{% test no_orphans(model, events, clicks, accepted) %}
    select
        event_date as found_on,
        count() as events,
        countIf(is_orphan) as orphans,
        countIf(is_orphan and streamed_at > now64(6) - toIntervalSecond({{ setting('orphan_grace_seconds') }})) as waiting,
        orphans - waiting as overdue,
        toBool({{ is_too_many('overdue', 'events') }}) as is_red,
        groupArrayIf(20)(event_id, is_orphan) as some_event_ids
    from (
        select event_date, event_id, streamed_at, {{ is_orphan(events, clicks) }} as is_orphan
        from {{ events }}
        where {{ changed('event_date') }} and event_date not in (select event_date from {{ accepted }})
    )
    group by event_date
    having {{ is_too_many('orphans', 'events') }}
{% endtest %}
