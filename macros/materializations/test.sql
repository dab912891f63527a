{#
  dbt's test, with two differences. Failing rows are stored only when there are some, which saves a
  table a test. And a test that uses changed() looks only at the days that were written, by dbt or by
  hand, since it last passed; it must return the day as `found_on`. A full refresh or `test_all` covers all days.
#}
{% materialization test, adapter='clickhouse' %}
    {% set query = 'select * from (\n' ~ sql ~ '\n)' ~ (' limit ' ~ config.get('limit') if config.get('limit') else '') %}
    {% set failing = [query] %}
    {% set tally = namespace(sql=query, calc=config.get('fail_calc')) %}

    {% if '/* changed: ' in sql %}
        {% set failures, failing = test_changed_days(query) %}
        {% set tally.sql, tally.calc = 'select 1', failures | string %}
    {% endif %}

    {% set verdict %}
        select
            {{ tally.calc }} as failures,
            failures {{ config.get('warn_if') }} as should_warn,
            failures {{ config.get('error_if') }} as should_error
        from ({{ tally.sql }})
    {% endset %}
    {% set response, table = adapter.execute(verdict, fetch=true) %}
    {% do store_result('main', response=response, agate_table=table) %}

    {% if failing and (table[0][1] or table[0][2]) and should_store_failures() %}
        {% do drop_table(this) %}
        {% do create_table(this, describe(failing[0])) %}
        {% for part in failing %}
            {% do run('insert into ' ~ this ~ ' ' ~ part) %}
        {% endfor %}
    {% endif %}
    {{ return({'relations': []}) }}
{% endmaterialization %}


{# Returns the number of failures, and the queries that gave rows. #}
{% macro test_changed_days(query) %}
    {% set inputs = inspect(input_names(model, query)) %}
    {% set followed = inputs.items() | selectattr('1.day') | map(attribute=0) | list %}
    {% set progress = {'reader': model.unique_id, 'generation': fingerprint(query, inputs, followed)} %}
    {% set days = claim_days(progress, followed).values() | sum(start=[]) | unique | list %}
    {% set everything = flags.FULL_REFRESH or setting('test_all') or not followed %}
    {% if not days and not everything %}
        {{ return([0, []]) }}
    {% endif %}

    {% set failures, failing, open_days = [], [], ['0'] %}
    {% for condition in day_chunks(followed, none if everything else days) %}
        {% set part = narrow(query, condition) %}
        {% set count, found = fetch(
            'select ' ~ config.get('fail_calc') ~ ", arrayStringConcat(groupUniqArray(toYYYYMMDD(found_on)), ',') from (" ~ part ~ ')'
        )[0] %}
        {% do failures.append(count) %}
        {% if found %}
            {% do failing.append(part) %}
            {% do open_days.append(found) %}
        {% endif %}
    {% endfor %}

    {# A day that gave a row is looked at again next time, even if the row was no failure yet. #}
    {% set is_open = 'unit in (' ~ open_days | join(',') ~ ')' %}
    {% do finish_work(progress, 'not ' ~ is_open) %}
    {% if failing %}
        {% do reopen_work("reader = '" ~ progress.reader ~ "' and done and " ~ is_open) %}
    {% endif %}
    {{ return([failures | sum, failing]) }}
{% endmacro %}
