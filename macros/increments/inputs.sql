{# What a node reads, and the state that it is in on the server. #}

{# The relations under a node, as 'database.name': through views, down to tables. A parent that the SQL
   never names, such as the gate, only orders the build. #}
{% macro input_names(node, sql=none) %}
    {% set names = [] %}
    {% for id in node.depends_on.nodes %}
        {% set parent = graph.nodes.get(id) or graph.sources[id] %}
        {% set kind = parent.config.get('materialized') %}
        {% set is_read = parent.relation_name in sql if sql and parent.relation_name else parent.name != 'dds_gate_v' %}
        {% if is_read and kind != 'ephemeral' %}
            {% do names.append(parent.schema ~ '.' ~ (parent.get('identifier') or parent.alias)) %}
        {% endif %}
        {% if is_read and kind in ['view', 'ephemeral'] %}
            {% do names.extend(input_names(parent)) %}
        {% endif %}
    {% endfor %}
    {{ return(names | unique | sort) }}
{% endmacro %}


{#
  Every write to a MergeTree table, by dbt or by hand, gives its partition a higher block number or
  mutation number, and merges keep both. So system.parts tells what changed, and no model has to report it.
#}
{% macro partition_stamps(names) -%}
    select
        concat(database, '.', table) as input,
        partition_id,
        toUInt64(max(greatest(max_block_number, toInt64(data_version)))) + 1 as stamp,
        sum(rows) as row_count
    from system.parts
    where active and rows > 0 and {{ is_one_of(names, 'table') }}
    group by input, partition_id
{%- endmacro %}


{# A system table opens only the databases and tables that a plain IN on each column allows. #}
{% macro is_one_of(names, column) -%}
    {%- set databases, tables = [], [] -%}
    {%- for name in names -%}
        {%- do databases.append(name.split('.', 1)[0]) -%}
        {%- do tables.append(name.split('.', 1)[1]) -%}
    {%- endfor -%}
    database in {{ in_list(databases | unique | list) }} and {{ column }} in {{ in_list(tables) }}
    and concat(database, '.', {{ column }}) in {{ in_list(names) }}
{%- endmacro %}


{#
  Each named relation that exists. Its `identity` changes when a table is replaced or a view gets other
  SQL. `day` is its day column, if it is one of our day-partitioned tables.
#}
{% macro inspect(names) %}
    {% set relations = {} %}
    {% for database, name, engine, comment, uuid, day, view_sql in fetch(
        'select database, name, engine, comment, toString(uuid), partition_key, hex(cityHash64(as_select))'
        ~ ' from system.tables where ' ~ is_one_of(names, 'name')
    ) %}
        {% set tag = read_tag(comment) %}
        {% do relations.update({database ~ '.' ~ name: {
            'engine': engine,
            'tag': tag,
            'identity': {'View': view_sql, 'Dictionary': comment}.get(engine, uuid),
            'day': day if tag and 'generation' in tag else none,
        }}) %}
    {% endfor %}
    {{ return(relations) }}
{% endmacro %}


{# The state of the node being built (none if it does not exist) and of its inputs. #}
{% macro survey(sql, also=[]) %}
    {% set own_name = this.schema ~ '.' ~ this.identifier %}
    {% set inputs = inspect((input_names(model, sql) if sql else []) + also + [own_name]) %}
    {% set own = inputs.pop(own_name, none) %}
    {% if own and own.tag is none and own.engine != 'View' %}
        {% do refuse(own_name ~ ' exists, but was not built by this materialization. Rename it or drop it first.') %}
    {% endif %}
    {{ return([own, inputs]) }}
{% endmacro %}


{#
  A hash of all that shapes a node's rows: its SQL (so its vars), its config, and its inputs. For the
  inputs in `followed`, whose writes are absorbed piece by piece, only a replacement counts. A table
  with another fingerprint is rebuilt whole, so old and new logic never share it.
#}
{% macro fingerprint(sql, inputs, followed=[]) %}
    {% set parts = [modules.re.sub('(?m)^\\s*(--.*\\n)?', '', sql)] %}
    {% for name in ['materialized', 'partition_by', 'order_by', 'unique_key', 'query_settings', 'check_cols'] %}
        {% do parts.append(model.config.get(name)) %}
    {% endfor %}
    {% if model.config.get('contract', {}).get('enforced') %}
        {% do parts.extend(model.columns.keys() | list + model.columns.values() | map(attribute='data_type') | list) %}
    {% endif %}
    {% set read_whole, by_arrival = [], [] %}
    {% for name, input in inputs | dictsort %}
        {% do parts.append(input.identity) %}
        {% if name in followed %}
            {% do by_arrival.append(name) if input.day == 'received_date' %}
        {% elif 'MergeTree' in input.engine %}
            {% do read_whole.append(name) %}
        {% elif input.engine not in ['View', 'Dictionary'] %}
            {# Nothing tells when such a table changes. #}
            {% do parts.append(invocation_id) %}
        {% endif %}
    {% endfor %}
    {% if read_whole %}
        {% do parts.append(fetch('select sum(cityHash64(input, partition_id, stamp)) from (' ~ partition_stamps(read_whole) ~ ')')[0][0]) %}
    {% endif %}
    {# A row deleted from a table cut by arrival leaves no key by which to find the days it was in. #}
    {% if by_arrival %}
        {% do parts.append(fetch('select toString((count(), toUInt32(max(create_time)))) from system.mutations where ' ~ is_one_of(by_arrival, 'table'))[0][0]) %}
    {% endif %}
    {{ return(local_md5(parts | join('|'))[:16]) }}
{% endmacro %}
