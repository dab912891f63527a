{# Progress through day-partitioned tables, whose unit is the day. Days are 'YYYY-MM-DD' strings here. #}

{# The days of the followed inputs that differ from the ledger, by input. Unless `dry`, they are claimed. #}
{% macro claim_days(progress, followed, dry=false) %}
    {% set watermarks = 'select input, toUInt64(partition_id) as unit, watermark from (' ~ clickstream.partition_watermarks(followed) ~ ')' %}
    {% set claimed, claims = {}, [] %}
    {# Most nodes of most builds have no work, so it is read first, and exactly what was read is claimed. #}
    {% for input, days, rows in clickstream.fetch(
        "select input, arrayStringConcat(groupArray(toString(YYYYMMDDToDate(unit))), ' '),"
        ~ " arrayStringConcat(groupArray(toString(tuple(*))), ',') from (" ~ clickstream.claims_on(progress, watermarks) ~ ') group by input'
    ) %}
        {% do claimed.update({input: days.split()}) %}
        {% do claims.append(rows) %}
    {% endfor %}
    {% do clickstream.write_ledger('values ' ~ claims | join(',')) if claims and not dry %}
    {{ return(claimed) }}
{% endmacro %}


{#
  Cut a SELECT into runs of days of about `chunk_rows` rows, so that memory does not grow with history, and a larger
  day into slices if the SELECT uses in_slice(). Returns (SELECT, condition on its days) pairs. With `days` none they
  cover every date there is.
#}
{% macro chunks(sql, followed, days=none) %}
    {% set sizes = dict(clickstream.fetch(
        'select toString(YYYYMMDDToDate(toUInt32(partition_id))), max(row_count) from ('
        ~ clickstream.partition_watermarks(followed) ~ ') group by partition_id'
    ) | map('list')) if days is none or days | length > 1 or '/* slice: ' in sql else {} %}

    {% set runs = [{'days': [], 'rows': 0}] %}
    {% for day in (sizes if days is none else days) | sort %}
        {% set rows = sizes.get(day, 0) %}
        {% do runs.append({'days': [], 'rows': 0}) if runs[-1].days and runs[-1].rows + rows > clickstream.setting('chunk_rows') %}
        {% do runs[-1].update(days=runs[-1].days + [day], rows=runs[-1].rows + rows) %}
    {% endfor %}

    {# Finding the reach of all keys costs about as much as eight chunks' lookups. #}
    {% set pairs, reaches = [], clickstream.reaches(sql) if runs | length >= 8 else [] %}
    {% for run in runs %}
        {% set condition = '@ in ' ~ clickstream.in_list(run.days) if days is not none else
            ('true' if loop.first else "@ >= '" ~ run.days[0] ~ "'") ~ ('' if loop.last else " and @ < '" ~ loop.nextitem.days[0] ~ "'") %}
        {% set chunk = clickstream.narrow_reach(clickstream.narrow(sql, condition), reaches, run.days, condition) %}
        {% for slice in clickstream.slices(chunk, run.rows) %}
            {% do pairs.append((slice, condition)) %}
        {% endfor %}
    {% endfor %}
    {{ return(pairs) }}
{% endmacro %}


{# Fill a table from a SELECT that uses changed(), one chunk at a time. #}
{% macro fill_days(table, sql, day, followed, days=none) %}
    {% for chunk, condition in clickstream.chunks(sql, followed, days) %}
        {% do clickstream.insert_select(table, chunk, condition | replace('@', day)) %}
    {% endfor %}
{% endmacro %}


{# Write these days of a table again from a SELECT, through an empty twin. #}
{% macro replace_days(relation, sql, day, days, followed) %}
    {% set scratch = clickstream.scratch_for(relation) %}
    {% do clickstream.run('create table ' ~ scratch ~ ' ' ~ clickstream.on_cluster() ~ ' as ' ~ relation) %}
    {% do clickstream.fill_days(scratch, sql, day, followed, days) %}
    {% do clickstream.publish_days(relation, scratch, days) %}
{% endmacro %}


{# Give a table these days of its twin, which is then dropped. A day that the twin lacks is dropped too. #}
{% macro publish_days(relation, scratch, days) %}
    {% set filled = clickstream.fetch('select distinct _partition_id from ' ~ scratch) | map(attribute=0) | list %}
    {% set steps, emptied = [], [] %}
    {% for id in days | map('replace', '-', '') %}
        {% do steps.append("replace partition id '" ~ id ~ "' from " ~ scratch if id in filled else "drop partition id '" ~ id ~ "'") %}
        {% do emptied.append(id) if id not in filled %}
    {% endfor %}
    {# After a restart a dropped day may come back with the block number that it had. Reopen it for its readers. #}
    {% do clickstream.reopen_work("input = '" ~ clickstream.name_of(relation) ~ "' and watermark != 0 and unit in (" ~ emptied | join(', ') ~ ')') if emptied %}

    {% do clickstream.check_still_the_writer() %}
    {% for some in steps | batch(200) %}
        {% do clickstream.alter_table(relation, some | join(', ')) %}
    {% endfor %}
    {% do clickstream.remove_replaced_parts(relation) %}
    {% do clickstream.drop_table(scratch) %}
{% endmacro %}


{# Make a table equal to its new version by replacing the days that differ, so that its readers redo only those. #}
{% macro publish_differences(relation, scratch, day, properties) %}
    {% set sides = [] %}
    {% for table in [relation, scratch] %}
        {% do sides.append('select ' ~ day ~ ' as day, sum(cityHash64(tuple(*))) as checksum from ' ~ table ~ ' group by day') %}
    {% endfor %}
    {% do clickstream.publish_days(relation, scratch, clickstream.fetch_days(
        'select day from (' ~ sides | join(' union all ') ~ ') group by day having count() = 1 or uniqExact(checksum) > 1'
    )) %}
    {% do clickstream.set_properties(relation, properties) %}
{% endmacro %}


{#
  REPLACE PARTITION leaves the old parts on disk for a background task, and records nowhere that they are
  dead. If the server stops first, they come back beside the new ones. Any DROP PARTITION deletes them at
  once, unless a query is still reading them, so the work counts as done only when they are gone.
  Replicated tables keep their list of parts in Keeper, and have no such gap.
#}
{% macro remove_replaced_parts(relation) %}
    {% for _ in range(36000) %}
        {% do clickstream.alter_table(relation, "drop partition id '21490606'") %}
        {% if not clickstream.fetch(
            'select count() from system.parts where ' ~ clickstream.is_one_of([clickstream.name_of(relation)], 'table') ~ ' and not active'
            ~ " and rows > 0 and toUInt32(remove_time) = 0 and not match(engine, '^(Replicated|Shared)')"
        )[0][0] %}
            {{ return(none) }}
        {% endif %}
        {% do clickstream.run('select sleep(0.1)') %}
    {% endfor %}
    {% do clickstream.refuse('A query has been reading replaced days of ' ~ relation ~ ' for an hour. End it, and build again.') %}
{% endmacro %}
