{#
  A history is the one thing below STG that cannot be rebuilt. The adapter's snapshot fills a work table
  of a fixed name, which a killed or a second build would share. A snapshot with `meta.fenced` is written
  here instead, as dbt's `check` strategy with `hard_deletes: invalidate`.
#}
{% materialization snapshot, adapter='clickhouse' %}
    {% if not model.config.meta.get('fenced') %}
        {{ return(dbt.materialization_snapshot_clickhouse()) }}
    {% endif %}
    {% do begin_node() %}
    {% set own, inputs = survey(sql) %}
    {% set logic = fingerprint(sql, inputs) %}
    {% if is_current(own, logic) %}
        {{ return(end_node('nothing new')) }}
    {% endif %}

    {% set columns = describe(sql) %}
    {% set names = columns | map(attribute=0) | join(', ') %}
    {% set state = 'toString(tuple(' ~ ([config.require('unique_key')] + config.require('check_cols')) | join(', ') ~ '))' %}
    {% set time = "DateTime64(6, 'UTC')" %}
    {% set scratch = create_scratch(sql, {'logic': logic}, columns + [
        ['dbt_scd_id', 'String'], ['dbt_updated_at', time], ['dbt_valid_from', time], ['dbt_valid_to', 'Nullable(' ~ time ~ ')'],
    ]) %}

    {% set history %}
        with latest as ({{ sql }}), (select now64(6, 'UTC')) as seen_at
        select {{ names }}, lower(hex(MD5({{ state }} || toString(seen_at)))), seen_at, seen_at, null
        from latest
        {% if own %}
            where {{ state }} not in (select {{ state }} from {{ this }} where dbt_valid_to is null)
            union all
            select
                {{ names }}, dbt_scd_id, dbt_updated_at, dbt_valid_from,
                coalesce(dbt_valid_to, if({{ state }} in (select {{ state }} from latest), null, seen_at))
            from {{ this }}
        {% endif %}
    {% endset %}
    {% do run('insert into ' ~ scratch ~ ' ' ~ history) %}
    {% do swap_in(scratch, this, own is not none) %}
    {{ return(end_node('updated')) }}
{% endmaterialization %}
