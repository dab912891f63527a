{#
  The one thing a model says about increments: `where {{ changed('event_date') }}`.

  It compiles to `true`, so the compiled model is the SELECT of a full rebuild, and unit tests run it as
  it is. The materialization narrows it to the days or batches that need work.
#}
{% macro changed(expression) -%}
    (true /* changed: {{ expression }} */)
{%- endmacro %}


{# The earliest and the latest day that changed() lets through, for a SELECT to which the days beyond make no difference. #}
{% macro first_changed_day() -%}
    {{ clickstream.over_changed_days('min') }}
{%- endmacro %}


{% macro last_changed_day() -%}
    {{ clickstream.over_changed_days('max') }}
{%- endmacro %}


{% macro over_changed_days(aggregate) -%}
    assumeNotNull((select {{ aggregate }}(toDate(calendar.number)) from numbers(65536) as calendar where {{ clickstream.changed('toDate(calendar.number)') }}))
{%- endmacro %}


{# In `condition`, @ stands for the expression given to changed(). #}
{% macro narrow(sql, condition) %}
    {{ return(modules.re.sub('\\(true /\\* changed: (.+?) \\*/\\)', '(' ~ condition | replace('@', '(\\1)') ~ ')', sql)) }}
{% endmacro %}


{#
  `where {{ in_slice('client_id') }}` says that a SELECT may be run for some values of a key at a time. It too
  compiles to `true`. A large day is then made in slices of about `chunk_rows` rows, by a hash of the key.
#}
{% macro in_slice(key) -%}
    (true /* slice: {{ key }} */)
{%- endmacro %}


{# The SELECTs that together give what this one does, each over a share of `rows` rows. #}
{% macro slices(sql, rows) %}
    {% set count = (rows / clickstream.setting('chunk_rows')) | round | int if '/* slice: ' in sql else 1 %}
    {% set sliced = [] %}
    {% for n in range(count) if count > 1 %}
        {% do sliced.append(modules.re.sub('\\(true /\\* slice: (.+?) \\*/\\)', '(ifNull(cityHash64(\\1), 0) % ' ~ count ~ ' = ' ~ n ~ ')', sql)) %}
    {% endfor %}
    {{ return(sliced or [sql]) }}
{% endmacro %}


{#
  Whether a key is among those of the rows of `relation` that meet `condition`.
  Hashes are looked up about twice as fast as UUIDs. Another key may pass by chance, with all its rows, so this
  only narrows the work of a query that would be right without it.
#}
{% macro may_be_in(key, relation, condition='true') -%}
    cityHash64({{ key }}) in (select cityHash64(assumeNotNull({{ key }})) from {{ relation }} where {{ condition }})
{%- endmacro %}


{# The days of a table on which a row meets a condition. Finding them first spares FINAL all the other days. #}
{% macro days_where(table, day, condition) -%}
    select distinct {{ day }} from {{ table }} where {{ condition }}
{%- endmacro %}


{#
  Wraps the SELECT of a test that uses changed() and returns the day as `found_on`. The days that were written,
  by dbt or by hand, since the test last passed are tried here, and dbt is handed the SELECT of those that fail.
  A full refresh or `test_all` tries all days.
#}
{% macro on_changed_days() %}
    {% set sql = caller() %}
    {% if not clickstream.is_writing() or '/* changed: ' not in sql or '__dbt__cte__' in sql %}
        {{ return(sql) }}
    {% endif %}

    {% set inputs = clickstream.inputs_of(sql) %}
    {% set followed = clickstream.cut_by_day(inputs) %}
    {% set progress = {'reader': model.unique_id, 'generation': clickstream.logic_hash(sql) ~ clickstream.inputs_hash(sql, inputs, followed)} %}
    {% set days = clickstream.claim_days(progress, followed).values() | sum(start=[]) | unique | list %}
    {% set everything = flags.FULL_REFRESH or clickstream.setting('test_all') or not followed %}
    {% set failing = [] %}
    {% if days or everything %}
        {% for chunk, _ in clickstream.chunks(sql, followed, none if everything else days) %}
            {% do failing.extend(clickstream.fetch_days('select distinct found_on from (' ~ chunk ~ ')')) %}
        {% endfor %}
        {% set is_failing = 'toString(YYYYMMDDToDate(unit)) in ' ~ clickstream.in_list(failing or ['']) %}
        {% do clickstream.finish_work(progress, 'not ' ~ is_failing) %}
        {% do clickstream.reopen_work("reader = '" ~ progress.reader ~ "' and done and " ~ is_failing) if failing %}
    {% endif %}
    {{ return(clickstream.narrow(sql, '@ in ' ~ clickstream.in_list(failing)) if failing else '-- No changed day fails.\nselect 1 as found_on where false') }}
{% endmacro %}
