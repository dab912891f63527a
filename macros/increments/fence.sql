{#
  Two builds must not both write, and a killed one must not leave a lock behind. So there is no lock:
  the build that started last is in charge.

  Every write reaches its table through a scratch table. A build checks that it is in charge after it
  has made one, and a new build drops all scratch tables after it has signed in. Either the older build
  sees the newer one, or its scratch table is taken away before it can publish.
#}

{% macro this_run() %}
    {{ return((invocation_id | replace('-', ''))[:16]) }}
{% endmacro %}


{% macro scratch_for(relation, suffix='') %}
    {{ return('`' ~ relation.schema ~ '`.`' ~ relation.identifier ~ '__build_' ~ this_run() ~ suffix ~ '`') }}
{% endmacro %}


{% macro check_in_charge() %}
    {% if fetch('select argMax(run, (build_number, run)) from ' ~ meta_table('build'))[0][0] != this_run() %}
        {% do refuse('A later dbt run has taken over this warehouse, so this one stops. The later run does its work.') %}
    {% endif %}
{% endmacro %}


{% macro take_over() %}
    {% do sync_replica(meta_table('build')) %}
    {% do sync_replica(meta_table('ledger')) %}
    {% do run(
        'insert into ' ~ meta_table('build') ~ ' (build_number, run) select '
        ~ "greatest(max(build_number) + 1, toUInt64(toUnixTimestamp64Micro(now64(6)))), '" ~ this_run() ~ "' from "
        ~ meta_table('build')
    ) %}

    {# Writers go first: dropping one waits for its insert, even that of a client that has been killed. #}
    {% set leftovers = fetch(
        "select database, name from system.tables where database in " ~ in_list(written_databases())
        ~ " and match(name, '__build_[0-9a-f]{16}') order by engine != 'Null', engine != 'MaterializedView'"
    ) %}
    {% set stale = stale_generations() %}
    {% do check_in_charge() %}

    {% for database, name in leftovers %}
        {% do drop_table('`' ~ database ~ '`.`' ~ name ~ '`') %}
    {% endfor %}
    {% do forget_generations(stale) %}
{% endmacro %}


{# Our layers, and any other database that a model of this project names. #}
{% macro written_databases() %}
    {{ return((our_databases() + graph.nodes.values() | map(attribute='schema') | list) | unique | list) }}
{% endmacro %}
