{# What a SELECT reads, and the state that it is in on the server. Relations are 'database.name' here. #}

{# Each named relation that exists. `day` is its day column, if it is one of our day-partitioned tables. #}
{% macro inspect(names) %}
    {% set relations = {} %}
    {% for name, engine, comment, uuid, day, sql, rows in clickstream.fetch(
        "select concat(database, '.', name), engine, comment, toString(uuid), partition_key, as_select, total_rows"
        ~ ' from system.tables where ' ~ clickstream.is_one_of(names, 'name')
    ) %}
        {% set properties = clickstream.properties_in(comment) %}
        {% do relations.update({name: {
            'engine': engine, 'properties': properties, 'uuid': uuid, 'rows': rows,
            'sql': sql if engine == 'View' else none,
            'day': day.strip('()`') if day and 'generation' in (properties or {}) else none,
        }}) %}
    {% endfor %}
    {{ return(relations) }}
{% endmacro %}


{# The relations that a SELECT names, and through each view those below it. #}
{% macro inputs_of(sql) %}
    {% set names = modules.re.findall('(?:`[^`]+`|\\w+)[.](?:`[^`]+`|\\w+)', clickstream.code_of(sql)) %}
    {% set inputs = clickstream.inspect(names | map('replace', '`', '') | unique(true) | list) %}
    {% set views = inputs.values() | map(attribute='sql') | select | join(' ') %}
    {{ return(dict(clickstream.inputs_of(views), **inputs) if views else inputs) }}
{% endmacro %}


{% macro code_of(sql) %}
    {{ return(modules.re.sub("(?s)'(?:[^'\\\\]|\\\\.)*'|--[^\\n]*|/[*].*?[*]/", ' ', sql)) }}
{% endmacro %}


{% macro cut_by_day(inputs) %}
    {{ return(inputs.items() | selectattr('1.day') | map(attribute=0) | list) }}
{% endmacro %}


{#
  Every write to a MergeTree table, by dbt or by hand, gives its partition a higher block number or
  mutation number, and merges keep both. So system.parts tells what changed, and no model has to report it.
#}
{% macro partition_watermarks(names) -%}
    select
        concat(database, '.', table) as input,
        partition_id,
        toUInt64(max(greatest(max_block_number, toInt64(data_version)))) + 1 as watermark,
        sum(rows) as row_count
    from system.parts
    where active and rows > 0 and {{ clickstream.is_one_of(names, 'table') }}
    group by input, partition_id
{%- endmacro %}


{# A system table opens only the databases and tables that a plain IN on each column allows. #}
{% macro is_one_of(names, column) -%}
    {%- set pairs = modules.re.findall('(?m)^([^.\n]*)[.](.*)$', names | join('\n')) -%}
    database in {{ clickstream.in_list(pairs | map('first') | unique(true) | list) }} and {{ column }} in {{ clickstream.in_list(pairs | map('last') | list) }}
    and concat(database, '.', {{ column }}) in {{ clickstream.in_list(names) }}
{%- endmacro %}


{# A hash of a node's SQL, and so of its vars, and of the configs that shape its table. #}
{% macro logic_hash(sql) %}
    {% set parts = [modules.re.sub('(?m)^\\s*(--.*\\n)?', '', sql)] %}
    {% for name in ['materialized', 'engine', 'partition_by', 'order_by', 'primary_key', 'ttl', 'settings', 'query_settings', 'indexes', 'projections'] %}
        {% do parts.append(model.config.get(name)) %}
    {% endfor %}
    {% for column in model.get('columns', {}).values() if column.get('codec') or model.config.get('contract', {}).get('enforced') %}
        {% do parts.append([column.name, column.get('data_type'), column.get('codec')]) %}
    {% endfor %}
    {{ return(local_md5(parts | join('|'))[:16]) }}
{% endmacro %}


{#
  A hash of the state of a SELECT's inputs. Of those in `followed`, whose writes are processed day by day, only a
  replacement counts. dbt writes a seed or a `table` model anew on every run, so a small one counts by its contents.
#}
{% macro inputs_hash(sql, inputs, followed=[]) %}
    {% set parts, queries, large, by_arrival = [], [], [], [] %}
    {% for name, input in inputs | dictsort %}
        {% if input.properties is none and 'MergeTree' in input.engine and input.rows <= 1000000 %}
            {% do queries.append("select sum(cityHash64('" ~ name ~ "', toString(tuple(*)))) from `" ~ name | replace('.', '`.`', 1) ~ '`') %}
        {% elif not name.startswith('system.') %}
            {% do parts.append(input.sql or input.uuid) %}
            {% do large.append(name) if not input.sql and name not in followed %}
            {% do by_arrival.append(name) if input.day == 'received_date' and name in followed %}
            {% do parts.append(input.properties.removal) if name in by_arrival and 'removal' in input.properties %}
        {% endif %}
    {% endfor %}
    {% do queries.append('select sum(cityHash64(input, partition_id, watermark)) from (' ~ clickstream.partition_watermarks(large) ~ ')') if large %}
    {# A row deleted from a table cut by arrival leaves no key by which to find the days it was in. #}
    {% do queries.append('select sum(cityHash64(table, mutation_id)) from system.mutations where ' ~ clickstream.is_one_of(by_arrival, 'table')) if by_arrival %}
    {% do parts.append(clickstream.fetch('select toString(sum(*)) from (' ~ queries | join(' union all ') ~ ')')[0][0]) if queries %}
    {% do parts.append(invocation_id) if clickstream.is_volatile(sql, inputs) %}
    {{ return(local_md5(parts | join('|'))[:16]) }}
{% endmacro %}


{# Whether a SELECT reads the clock, chance, or anything else of which nothing tells when it changes. #}
{% macro is_volatile(sql, inputs) %}
    {% for name, input in inputs.items() if not input.sql and 'MergeTree' not in input.engine %}
        {{ return(true) if name not in ['system.one', 'system.numbers', 'system.time_zones'] }}
    {% endfor %}
    {{ return(modules.re.search(
        '(?i)\\b(?:(?:now|now64|nowInBlock|today|yesterday|curdate|UTC_?timestamp|rand\\w*|generate(?:UUID|ULID|Snowflake)\\w*'
        ~ '|dict(?:Get|Has)\\w*|joinGet\\w*)\\s*[(]|current_(?:date|timestamp)\\b'
        ~ '|(?:from|join)\\s+(?!numbers|values|view|format|array|generate_?series|tuple|split|json|range|map)\\w+[(])',
        modules.re.sub('(?i)array\\s+join', '', clickstream.code_of(([sql] + inputs.values() | map(attribute='sql') | select | list) | join('\n')))
    ) is not none) }}
{% endmacro %}
