{# Every value of the column, NULL aside, is in `field` of `to`. With `day` and `to_day`, on the same day. #}
{% test references(model, column_name, to, field, day=none, to_day=none) %}
{% call clickstream.on_changed_days() %}
    select {{ column_name }}{% if day %}, {{ day }} as found_on{% endif %}
    from {{ model }}
    where {{ column_name }} is not null
    {% if day %}
        and {{ clickstream.changed(day) }}
        and ({{ day }}, {{ column_name }}) not in (select {{ to_day }}, {{ field }} from {{ to }} where {{ clickstream.changed(to_day) }})
    {% else %}
        and {{ column_name }} not in (select {{ field }} from {{ to }})
    {% endif %}
{% endcall %}
{% endtest %}
