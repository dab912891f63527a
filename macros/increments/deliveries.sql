{# The columns of an ODS table and of its log of deliveries, from those of the model's SELECT. #}

{# A delivery in which a required column is NULL has an `error`, and stays out of the table. #}
{% macro parsed_columns(sql) %}
    {% set required = [model.config.unique_key, model.config.partition_by] + model.config.meta.get('required', []) %}
    {% set columns = [] %}
    {% for name, type in describe(narrow(sql, 'false')) %}
        {% do columns.append('`' ~ name ~ '` ' ~ (modules.re.sub('^Nullable[(](.*)[)]$', '\\1', type) if name in required else type)) %}
    {% endfor %}
    {{ return(columns | join(', ')) }}
{% endmacro %}


{#
  What decides between the deliveries of one key: the version, then a cancellation, then the later delivery
  by received_at, ingest_ts and place. ReplacingMergeTree takes one number, so they are packed into one,
  from four 64-bit words, least significant first. Microseconds take 52 bits until the year 2112.
#}
{% macro precedence(version, cancels, place) -%}
    reinterpretAsUInt256(concat(
        {%- for word in [
            'bitShiftLeft(' ~ place ~ ', 32) + delivery_id % 4294967296',
            'bitShiftLeft(toUInt64(toUnixTimestamp64Micro(ingest_ts)), 12) + bitShiftRight(' ~ place ~ ', 32) % 4096',
            'bitShiftLeft(toUInt64(' ~ cancels ~ '), 63) + toUInt64(toUnixTimestamp64Micro(received_at))',
            version,
        ] %}
        reinterpretAsFixedString(toUInt64({{ word }})){{ ',' if not loop.last }}
        {%- endfor %}
    ))
{%- endmacro %}


{% macro accepted_columns() -%}
    {%- set meta = model.config.meta -%}
    * except (
        error, rejected_raw, content_hash, batch_id, delivery_id, kafka_topic, kafka_partition, kafka_offset, load_id, file, line
    ),
    {{ precedence(meta.get('version', 1), meta.get('cancels', 0), 'greatest(line, kafka_offset)') }} as precedence
{%- endmacro %}


{# A rejected delivery keeps its text and origin here, so that the error table need not read STG again.
   For the others these columns are empty, which costs almost nothing to write. #}
{% macro delivery_columns() -%}
    {%- set meta = model.config.meta -%}
    if(error = '', {{ model.config.partition_by }}, toDate(received_at, {{ zone() }})) as day,
    batch_id,
    delivery_id,
    {{ model.config.unique_key }} as key,
    toUInt64({{ meta.get('version', 1) }}) as key_version,
    toBool({{ meta.get('cancels', 0) }}) as cancels,
    {{ meta.get('time', "toDateTime64(0, 6, 'UTC')") }} as key_time,
    received_at,
    ingest_ts,
    greatest(line, kafka_offset) as place,
    content_hash,
    error,
    rejected_raw,
    {%- for name in ['kafka_topic', 'load_id', 'file'] %}
    if(error = '', '', toString(`{{ name }}`)) as rejected_{{ name }},
    {%- endfor %}
    {%- for name in ['kafka_partition', 'kafka_offset', 'line'] %}
    if(error = '', 0, `{{ name }}`) as rejected_{{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# Counters and clocks barely change from one delivery to the next, so their differences are stored. #}
{% macro with_codecs(columns, in_arrival_order=false) %}
    {% set coded = [] %}
    {% for name, type in columns %}
        {% set is_steady = in_arrival_order and (type.startswith('DateTime64') or name in ['delivery_id', 'place']) %}
        {% set is_redundant = name in ['precedence', 'ingest_ts'] or type == 'Nullable(String)' %}
        {% do coded.append([name, type ~ (' codec(Delta, ZSTD(1))' if is_steady else ' codec(ZSTD(1))' if is_redundant else '')]) %}
    {% endfor %}
    {{ return(coded) }}
{% endmacro %}


{# The log of an ODS model's deliveries. The model writes it, so whatever reads it runs after the model. #}
{% macro deliveries_of(table) %}
    {% do ref('ods_' ~ table) %}
    {{ return(source('ods', table ~ '_deliveries')) }}
{% endmacro %}


{# The body of an `_errors` model. #}
{% macro rejected_deliveries(table) -%}
    select
        day as error_date,
        error,
        rejected_raw as raw,
        ingest_ts,
        {%- for name in ['kafka_topic', 'kafka_partition', 'kafka_offset', 'load_id', 'file', 'line'] %}
        rejected_{{ name }} as {{ name }},
        {%- endfor %}
        batch_id,
        delivery_id
    from {{ deliveries_of(table) }} final
    prewhere error != ''
    where {{ changed('day') }}
{%- endmacro %}


{# Each ODS table and the raw table that it is made from. #}
{% macro ods_tables() %}
    {{ return({
        'browser_event': 'browser_raw', 'location_event': 'location_raw', 'device_by_click': 'device_raw',
        'geo_by_click': 'geo_raw', 'hit': 'hits_raw', 'order': 'orders_raw',
    }) }}
{% endmacro %}
