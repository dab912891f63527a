{#
  A table partitioned by day, of which a build replaces only the days that changed in its inputs:

      {{ config(materialized='daily', partition_by='event_date') }}

  The SELECT must make each day from the same day of its day-partitioned inputs. If a change can reach
  other days, name a macro in `meta.dirty_days`: given the changed days of each input, it returns queries
  for the further days. A change in any other input, or in the SQL, rebuilds the table.
#}
{% materialization daily, adapter='clickhouse' %}
    {% set day = config.require('partition_by') %}
    {% set dirty_days = model.config.meta.get('dirty_days') %}
    {% do begin_node() %}
    {% set own, inputs = survey(sql) %}

    {# A table cut by the day of arrival says nothing about event days, unless a macro translates. #}
    {% set followed, aligned = [], [] %}
    {% for name, input in inputs.items() if input.day %}
        {% set is_aligned = input.day != 'received_date' or day == 'received_date' %}
        {% do aligned.append(name) if is_aligned %}
        {% do followed.append(name) if is_aligned or dirty_days %}
    {% endfor %}

    {% set logic = fingerprint(sql, inputs, followed) %}
    {% set progress = new_progress(this) %}

    {% if not is_current(own, logic) %}
        {% set columns = describe(narrow(sql, 'false')) %}
        {% if dict(columns).get(day) != 'Date' %}
            {% do refuse("partition_by of a daily model must name one of its columns of type Date, not '" ~ day ~ "'.") %}
        {% endif %}
        {% set scratch = create_scratch(sql, {'logic': logic, 'generation': progress.generation}, columns) %}
        {% do claim_days(progress, followed) %}
        {% do fill_days(scratch, sql, day, day_chunks(followed)) %}
        {% do finish_work(progress) %}
        {% do record_definition(progress, sql) %}
        {% do swap_in(scratch, this, own is not none) %}
        {{ return(end_node('rebuilt')) }}
    {% endif %}

    {% do progress.update(generation=own.tag.generation) %}
    {% set claimed = claim_days(progress, followed) %}
    {% if not claimed %}
        {{ return(end_node('nothing new')) }}
    {% endif %}

    {% set days = [] %}
    {% for name in aligned %}
        {% do days.extend(claimed.get(name, [])) %}
    {% endfor %}
    {% set further = context[dirty_days](claimed) if dirty_days else [] %}
    {% if further %}
        {% do days.extend(fetch(
            'select distinct toString(day) from ((' ~ further | join(') union all (') ~ ')) where day not in ' ~ in_list(days or ['1970-01-01'])
        ) | map(attribute=0)) %}
    {% endif %}

    {% set days = days | unique | list %}
    {% if days %}
        {% set scratch = create_twin(this) %}
        {% do fill_days(scratch, sql, day, day_chunks(followed, days)) %}
        {% do replace_days(this, scratch, days) %}
    {% endif %}
    {% do finish_work(progress) %}
    {{ return(end_node(counted(days | length, 'day', 'days'))) }}
{% endmaterialization %}


{% macro fill_days(scratch, sql, day, conditions) %}
    {% for condition in conditions %}
        {% do insert_select(scratch, narrow(sql, condition), condition | replace('@', day)) %}
    {% endfor %}
{% endmacro %}


{# For a dirty_days macro: the changed days of one input. #}
{% macro days_of(claimed, relation) %}
    {{ return(claimed.get(relation.schema ~ '.' ~ relation.identifier, [])) }}
{% endmacro %}
