{# From an ODS model's SELECT and its source's declaration to the columns of the table, the log and the views. #}

{#
  Adds each delivery's day, and its `error`: the first reason to reject it, or ''. A delivery in which a required
  column is NULL stays out of the table, so there the column need not be Nullable.
#}
{% macro with_verdict(deliveries, topic) -%}
    {%- set required = [topic.key, topic.get('time'), topic.day] | select | list + topic.get('required', {}) | list -%}
    select * replace ({% for name in required | unique(true) %}{{ ', ' if not loop.first }}assumeNotNull({{ name }}) as {{ name }}{% endfor %})
    from (
        select
            * except (unreadable, raw),
            toDate({{ topic.get('time', 'received_at') }}, {{ clickstream.zone() }}) as {{ topic.day }},
            multiIf(
                unreadable != '', unreadable,
                {{ topic.key }} is null, 'bad_key',
                {%- if 'time' in topic %}
                {{ topic.time }} is null, 'bad_time',
                {{ clickstream.is_implausible(topic.time) }}, 'time_out_of_range',
                {%- endif %}
                {%- if clickstream.is_versioned_by_time(topic) %}
                has(parse_errors, '{{ topic.version }}') or ifNull({{ clickstream.is_implausible(topic.version) }}, false), 'bad_version',
                {%- endif %}
                {%- for field, error in topic.get('required', {}).items() %}
                {{ field }} is null, '{{ error }}',
                {%- endfor %}
                {%- for error, condition in topic.get('rejects', {}).items() %}
                ifNull({{ condition }}, false), '{{ error }}',
                {%- endfor %}
                ''
            ) as error,
            if(error = '', '', raw) as rejected_raw
        from {{ deliveries }}
    )
{%- endmacro %}


{% macro is_versioned_by_time(topic) %}
    {{ return(topic.fields.get(topic.get('version')) in ['time', 'utc_time']) }}
{% endmacro %}


{% macro version_of(topic) %}
    {% if clickstream.is_versioned_by_time(topic) %}
        {{ return('toUnixTimestamp64Micro(coalesce(' ~ topic.version ~ ', received_at))') }}
    {% endif %}
    {{ return('ifNull(' ~ topic.get('version', 1) ~ ', 0)') }}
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


{% macro accepted_columns(topic) -%}
    * except (
        error, rejected_raw, content_hash, batch_id, delivery_id, kafka_topic, kafka_partition, kafka_offset, load_id, file, line
    ),
    {{ clickstream.precedence(clickstream.version_of(topic), 'ifNull(' ~ topic.get('cancels', 0) ~ ', 0)', 'greatest(line, kafka_offset)') }} as precedence
{%- endmacro %}


{# A rejected delivery keeps its text and origin here, so that its view need not read STG.
   For the others these columns are empty, which costs almost nothing to write. #}
{% macro delivery_columns(topic) -%}
    if(error = '', {{ topic.day }}, toDate(received_at, {{ clickstream.zone() }})) as day,
    batch_id,
    delivery_id,
    {{ topic.key }} as key,
    toUInt64({{ clickstream.version_of(topic) }}) as key_version,
    toBool(ifNull({{ topic.get('cancels', 0) }}, 0)) as cancels,
    {{ topic.get('time', "toDateTime64(0, 6, 'UTC')") }} as key_time,
    received_at,
    ingest_ts,
    greatest(line, kafka_offset) as place,
    content_hash,
    error,
    rejected_raw
    {%- for name in ['kafka_topic', 'load_id', 'file'] %},
    if(error = '', '', toString(`{{ name }}`)) as rejected_{{ name }}
    {%- endfor %}
    {%- for name in ['kafka_partition', 'kafka_offset', 'line'] %},
    if(error = '', 0, `{{ name }}`) as rejected_{{ name }}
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


{# A key with a time is only ever in one day's partition, so FINAL can take each day by itself. #}
{% macro winning_deliveries(topic) -%}
    select * except (precedence{{ ', received_date' if 'time' not in topic }}) from {{ topic.ods_relation }} final
    settings do_not_merge_across_partitions_select_final = {{ 1 if 'time' in topic else 0 }}
{%- endmacro %}


{# Without FINAL, the index on `error` passes over the accepted deliveries. #}
{% macro rejected_deliveries(topic) -%}
    select distinct
        day as error_date, error, rejected_raw as raw, ingest_ts,
        {%- for name in ['kafka_topic', 'kafka_partition', 'kafka_offset', 'load_id', 'file', 'line'] %}
        rejected_{{ name }} as {{ name }},
        {%- endfor %}
        batch_id, delivery_id
    from {{ topic.log_relation }}
    where error != ''
{%- endmacro %}
