{#
  An aggregate of this model equals an aggregate of `to`, for each value of `by` (`to_by` there), or overall.

  With `daily`, `by` is the day of two daily models, and only the days written since the last pass are read.
#}
{% test same_total(model, total, to, to_total, by='1', to_by=none, daily=false) %}
{% call clickstream.on_changed_days() %}
    select grouped_by, sum(here) as total_here, sum(there) as total_there{{ ', grouped_by as found_on' if daily }}
    from (
        select {{ by }} as grouped_by, toDecimal128(ifNull({{ total }}, 0), 2) as here, toDecimal128(0, 2) as there
        from {{ model }}
        {{ 'where ' ~ clickstream.changed(by) if daily }}
        group by grouped_by
        union all
        select {{ to_by or by }} as grouped_by, toDecimal128(0, 2), toDecimal128(ifNull({{ to_total }}, 0), 2)
        from {{ to }}
        {{ 'where ' ~ clickstream.changed(to_by or by) if daily }}
        group by grouped_by
    )
    group by grouped_by
    having total_here != total_there
{% endcall %}
{% endtest %}
