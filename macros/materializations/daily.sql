{#
  A table partitioned by day, of which a build replaces only the days that changed in its inputs:

      {{ config(materialized='daily', partition_by='event_date') }}

  The SELECT must make each day from the same day of its day-partitioned inputs. If a change can reach
  other days, name a macro in `meta.dirty_days`: given the changed days of each input, it returns queries
  for the further days. A change in any other input, or in the SQL, rebuilds the table. With
  `meta.keep_same_days`, a rebuild for an input's sake replaces only the days that come out different.
#}
{% materialization daily, adapter='clickhouse' %}
    {% set day = config.require('partition_by') %}
    {% if day is not string or not modules.re.fullmatch('\\w+', day) %}
        {% do clickstream.refuse("partition_by of a daily model must name one of its columns of type Date, not '" ~ day ~ "'.") %}
    {% endif %}
    {% set dirty_days = model.config.meta.get('dirty_days') %}
    {% set own = clickstream.begin_model() %}
    {% set inputs = clickstream.inputs_of(sql) %}

    {# A table cut by the day of arrival says nothing about event days, unless a macro translates. #}
    {% set aligned = [] %}
    {% for name in clickstream.cut_by_day(inputs) if inputs[name].day != 'received_date' or day == 'received_date' %}
        {% do aligned.append(name) %}
    {% endfor %}
    {% set followed = clickstream.cut_by_day(inputs) if dirty_days else aligned %}
    {% set properties = {'logic': clickstream.logic_hash(sql), 'inputs': clickstream.inputs_hash(sql, inputs, followed)} %}

    {% if not clickstream.is_current(own, properties) %}
        {% set progress = clickstream.progress_of(this) %}
        {% set scratch = clickstream.create_scratch(sql, dict(properties, generation=progress.generation)) %}
        {% do clickstream.claim_days(progress, followed) %}
        {% do clickstream.fill_days(scratch, sql, day, followed) %}
        {% do clickstream.finish_work(progress) %}
        {% do clickstream.record_definition(progress, sql) %}
        {% if model.config.meta.get('keep_same_days') and clickstream.is_current(own, {'logic': properties.logic})
            and clickstream.describe('select * from ' ~ this) == clickstream.describe('select * from ' ~ scratch) %}
            {% do clickstream.publish_differences(this, scratch, day, dict(properties, generation=progress.generation)) %}
        {% else %}
            {% do clickstream.swap_in(scratch, this, own) %}
        {% endif %}
        {{ return(clickstream.end_model('rebuilt')) }}
    {% endif %}

    {% set progress = clickstream.progress_of(this, own.properties.generation) %}
    {% set claimed = clickstream.claim_days(progress, followed) %}
    {% if not claimed %}
        {{ return(clickstream.end_model('nothing new')) }}
    {% endif %}

    {% set days = claimed.items() | selectattr(0, 'in', aligned) | map(attribute=1) | sum(start=[]) %}
    {% set further = (context.get(dirty_days) or clickstream[dirty_days])(claimed) if dirty_days else [] %}
    {% if further %}
        {# These are written first: what finds them may be in the days that changed. #}
        {% set days = clickstream.fetch_days(
            'select distinct day from ((' ~ further | join(') union all (') ~ ')) where day not in ' ~ clickstream.in_list(days or ['1970-01-01'])
        ) + days %}
    {% endif %}

    {% set days = days | unique | list %}
    {% do clickstream.replace_days(this, sql, day, days, followed) if days %}
    {% do clickstream.finish_work(progress) %}
    {{ return(clickstream.end_model(clickstream.counted(days | length, 'day', 'days'))) }}
{% endmaterialization %}
