{# The rows of a gate, or those whose cause starts with `cause`. The gate is read once a run. #}
{% test gate_is_open(model, gate, cause='') %}
    {% set sql = 'select * from ' ~ model ~ " where startsWith(cause, '" ~ cause ~ "')" %}
    {% if not clickstream.is_writing() %}
        {{ sql }}
    {% elif clickstream.gate_verdict(gate, model) %}
        {{ clickstream.up_to_date(sql) }}
    {% else %}
        select 'The gate is open.' as message where false
    {% endif %}
{% endtest %}
