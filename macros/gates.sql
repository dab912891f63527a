{#
  Holds a mart while a gate is closed: 'events', 'money', or both. `dbt build` skips what lies below the gate's
  failed test. Commands that don't run that test meet the same verdict here, before the mart's first write.
#}
{% macro behind_the_gate(gate=none) %}
    {%- for name in ([gate] if gate else ['events', 'money']) -%}
        {%- set view = ref('dds_' ~ name ~ '_gate_v') -%}
        {%- if clickstream.is_writing() and model.resource_type in ['model', 'snapshot'] and not view.is_cte -%}
            {%- set messages = clickstream.gate_verdict(name, view) -%}
            {%- do clickstream.refuse(messages | join('\n')) if messages -%}
        {%- endif -%}
    {%- endfor -%}
{% endmacro %}


{# The SELECT of a gate: one row, with its message, for each cause and way back among the `faults`. #}
{% macro gate_report(gate, faults) -%}
    select
        '{{ gate }}' as gate,
        cause,
        arraySort(groupUniqArray(day)) as days,
        toUInt64(sum(bad_rows)) as affected_rows,
        way_back,
        format(
            'The {{ gate }} gate is closed: {}. Rows: {}. Days: {}{}. {}',
            cause, affected_rows, arrayStringConcat(arraySlice(days, 1, 10), ', '),
            if(length(days) > 10, format(' and {} more', length(days) - 10), ''), way_back
        ) as message
    from {{ faults }}
    group by cause, way_back
{%- endmacro %}


{# The messages of a gate, which is read once a run. #}
{% macro gate_verdict(name, view) %}
    {% if name not in clickstream.run_state().gates %}
        {% set sql = 'select message from `' ~ view.schema ~ '`.`' ~ view.identifier ~ '` order by message limit 20' %}
        {% do clickstream.run_state().gates.update({name: clickstream.fetch(clickstream.up_to_date(sql) ~ clickstream.settings_clause()) | map(attribute=0) | list}) %}
    {% endif %}
    {{ return(clickstream.run_state().gates[name]) }}
{% endmacro %}


{#
  The gates read audits: `daily` models, so that a day costs a day. A run may leave one out, and a table may be
  edited by hand. An audit that lags behind its inputs is replaced here by its own SELECT, so it can't hide a fault.
#}
{% macro up_to_date(sql) %}
    {% set inputs, stale = clickstream.inputs_of(sql), {} %}
    {% for name in clickstream.cut_by_day(inputs) if name.endswith('audit') %}
        {% set properties = inputs[name].properties %}
        {% set definition = clickstream.recall_definition(properties.generation) %}
        {% set read = clickstream.inputs_of(definition) %}
        {% if definition and (
            properties.inputs != clickstream.inputs_hash(definition, read, clickstream.cut_by_day(read))
            or clickstream.claim_days(clickstream.progress_of(name, properties.generation), clickstream.cut_by_day(read), dry=true)
        ) %}
            {% do stale.update({name: {'sql': definition}}) %}
        {% endif %}
    {% endfor %}

    {% set text = namespace(sql=sql) %}
    {% for _ in range(4) if stale %}
        {% for name, input in dict(inputs, **stale).items() if input.sql %}
            {% set named = '(?i)(?<=from )`?' ~ name | replace('.', '`?[.]`?') ~ '(?![\\w])`?' %}
            {% set text.sql = ('(\n' ~ input.sql ~ '\n)').join(modules.re.split(named, text.sql)) %}
        {% endfor %}
    {% endfor %}
    {{ return(text.sql) }}
{% endmacro %}
