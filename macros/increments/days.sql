{# Progress through day-partitioned tables, whose unit is the day. Days are 'YYYY-MM-DD' strings here. #}

{# Claim the days of the followed inputs that differ from the ledger, and return them by input. #}
{% macro claim_days(progress, followed) %}
    {% set stamps = 'select input, toUInt64(partition_id) as unit, stamp from (' ~ partition_stamps(followed) ~ ')' %}
    {% set claimed, claims = {}, [] %}
    {# Most nodes of most builds have no work, so it is read first, and exactly what was read is claimed. #}
    {% for input, days, rows in fetch(
        "select input, arrayStringConcat(groupArray(toString(YYYYMMDDToDate(unit))), ' '),"
        ~ " arrayStringConcat(groupArray(toString(tuple(*))), ',') from (" ~ claims_on(progress, stamps) ~ ') group by input'
    ) %}
        {% do claimed.update({input: days.split()}) %}
        {% do claims.append(rows) %}
    {% endfor %}
    {% if claims %}
        {% do run(into_ledger() ~ ' values ' ~ claims | join(',')) %}
    {% endif %}
    {{ return(claimed) }}
{% endmacro %}


{#
  Cut the work into runs of days of about `chunk_rows` rows, so that memory does not grow with history.
  Returns conditions for narrow(). With `days` none they cover every date there is.
#}
{% macro day_chunks(followed, days=none) %}
    {% set sizes = dict(fetch(
        'select toString(YYYYMMDDToDate(toUInt32(partition_id))), max(row_count) from ('
        ~ partition_stamps(followed) ~ ') group by partition_id'
    ) | map('list')) if days is none or days | length > 1 else {} %}

    {% set limit = setting('chunk_rows') %}
    {% set chunks = [[]] %}
    {% set filled = namespace(rows=0) %}
    {% for day in (sizes if days is none else days) | sort %}
        {% if chunks[-1] and filled.rows + sizes.get(day, 0) > limit %}
            {% do chunks.append([]) %}
            {% set filled.rows = 0 %}
        {% endif %}
        {% do chunks[-1].append(day) %}
        {% set filled.rows = filled.rows + sizes.get(day, 0) %}
    {% endfor %}

    {% set conditions = [] %}
    {% for chunk in chunks %}
        {% do conditions.append(
            '@ in ' ~ in_list(chunk) if days is not none else
            ('true' if loop.first else "@ >= '" ~ chunk[0] ~ "'") ~ ('' if loop.last else " and @ < '" ~ loop.nextitem[0] ~ "'")
        ) %}
    {% endfor %}
    {{ return(conditions) }}
{% endmacro %}


{# Replace these days of a table with the same days of `scratch`. A day that came out empty is dropped. #}
{% macro replace_days(relation, scratch, days) %}
    {% set filled = fetch('select distinct _partition_id from ' ~ scratch) | map(attribute=0) | list %}
    {% set steps, emptied = [], [] %}
    {% for id in days | map('replace', '-', '') %}
        {% if id in filled %}
            {% do steps.append("replace partition id '" ~ id ~ "' from " ~ scratch) %}
        {% else %}
            {% do emptied.append(id) %}
            {% do steps.append("drop partition id '" ~ id ~ "'") %}
        {% endif %}
    {% endfor %}

    {% if emptied %}
        {# After a restart a dropped day may come back with the block number that it had. Reopen it for its readers. #}
        {% do reopen_work(
            "input = '" ~ this.schema ~ '.' ~ this.identifier ~ "' and stamp != 0 and unit in (" ~ emptied | join(', ') ~ ')'
        ) %}
    {% endif %}
    {% do check_in_charge() %}
    {% for some in steps | batch(200) %}
        {% do run('alter table ' ~ relation ~ ' ' ~ some | join(', ')) %}
    {% endfor %}
    {% do remove_replaced_parts(relation) %}
    {% do drop_table(scratch) %}
{% endmacro %}


{#
  REPLACE PARTITION leaves the old parts on disk for a background task, and records nowhere that they are
  dead. If the server stops first, they come back beside the new ones. Any DROP PARTITION deletes them at
  once, unless a query is still reading them, so the work counts as done only when they are gone.
  Replicated tables keep their list of parts in Keeper, and have no such gap.
#}
{% macro remove_replaced_parts(relation) %}
    {% set database, table = modules.re.findall('`([^`]+)`', relation | string) %}
    {% for _ in range(36000) %}
        {% do run('alter table ' ~ relation ~ " drop partition id '21490606'") %}
        {% if not fetch(
            "select count() from system.parts where database = '" ~ database ~ "' and table = '" ~ table ~ "' and not active"
            ~ " and rows > 0 and toUInt32(remove_time) = 0 and engine in ('MergeTree', 'ReplacingMergeTree')"
        )[0][0] %}
            {{ return(none) }}
        {% endif %}
        {% do run('select sleep(0.1)') %}
    {% endfor %}
    {% do refuse('A query has been reading replaced days of ' ~ relation ~ ' for an hour. End it, and build again.') %}
{% endmacro %}


{# An empty twin of the model's table, to fill with the days to replace. #}
{% macro create_twin(relation) %}
    {% set scratch = scratch_for(this) %}
    {% do run('create table ' ~ scratch ~ ' ' ~ on_cluster() ~ ' as ' ~ relation) %}
    {{ return(scratch) }}
{% endmacro %}
