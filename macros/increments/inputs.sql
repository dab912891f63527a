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


{% macro is_one_of(names, column) -%}
    (database, {{ column }}) in (('', ''){% for name in names %}, ('{{ name.split('.', 1) | join("', '") }}'){% endfor %})
{%- endmacro %}


{#
  The state of each named relation that exists:
    identity  changes when a table is replaced or a view gets other SQL;
    edits     changes when rows are updated or deleted in place;
    contents  changes with every write;
    day       its day column, if it is one of our day-partitioned tables.
#}
{% macro inspect(names) %}
    {% set state %}
        select input, max(engine), max(comment), max(identity), max(day), toString(sum(contents)), max(edit)
        from (
            select
                concat(database, '.', name) as input, engine, comment, partition_key as day,
                multiIf(engine = 'View', hex(cityHash64(as_select)), engine = 'Dictionary', comment, toString(uuid)) as identity,
                toUInt64(0) as contents, '' as edit
            from system.tables
            where {{ is_one_of(names, 'name') }}
            union all
            select input, '', '', '', '', cityHash64(partition_id, stamp), '' from ({{ partition_stamps(names) }})
            union all
            select concat(database, '.', table), '', '', '', '', 0, mutation_id from system.mutations
            where {{ is_one_of(names, 'table') }}
        )
        group by input
    {% endset %}
    {% set relations = {} %}
    {% for name, engine, comment, identity, day, contents, edits in fetch(state) %}
        {% set tag = read_tag(comment) %}
        {% set is_tracked = 'MergeTree' in engine or engine in ['View', 'Dictionary'] %}
        {% do relations.update({name: {
            'engine': engine, 'tag': tag, 'identity': identity, 'edits': edits,
            'contents': contents if is_tracked else invocation_id,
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
    {% for name, input in inputs | dictsort %}
        {% do parts.append(input.identity) %}
        {% if name not in followed %}
            {% do parts.append(input.contents) %}
        {% elif input.day == 'received_date' %}
            {% do parts.append(input.edits) %}
        {% endif %}
    {% endfor %}
    {{ return(local_md5(parts | join('|'))[:16]) }}
{% endmacro %}
