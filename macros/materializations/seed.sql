{# The adapter empties and refills a seed on every run, which would rebuild all that reads it. This one
   loads a seed only when its file has changed, and swaps it in whole. #}
{% materialization seed, adapter='clickhouse' %}
    {% do begin_node() %}
    {% set own = survey(none)[0] %}
    {% set types = config.get('column_types') or {} %}
    {# dbt hashes only the path of a file above 1 MB. #}
    {% set contents = model.checksum.checksum if model.checksum.name == 'sha256' else adapter.get_csv_data(load_agate_table()) %}
    {% set logic = local_md5(contents ~ types)[:16] %}
    {% if is_current(own, logic) %}
        {% do store_result('agate_table', response='OK') %}
        {{ return(end_node('unchanged')) }}
    {% endif %}

    {% set rows = load_agate_table() %}
    {% do store_result('agate_table', response='OK', agate_table=rows) %}
    {% set columns = [] %}
    {% for name in rows.column_names %}
        {% do columns.append([name, types.get(name) or adapter.convert_type(rows, loop.index0)]) %}
    {% endfor %}
    {% set scratch = scratch_for(this) %}
    {% do create_table(scratch, columns, order_by=config.get('order_by'), tag={'logic': logic}) %}
    {% do check_in_charge() %}
    {% if rows.rows %}
        {% do adapter.add_query('insert into ' ~ scratch ~ ' format CSV\n' ~ adapter.get_csv_data(rows), abridge_sql_log=true) %}
    {% endif %}
    {% do swap_in(scratch, this, own is not none) %}
    {{ return(end_node(counted(rows.rows | length, 'row', 'rows'))) }}
{% endmaterialization %}
