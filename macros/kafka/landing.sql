{#
  One topic's way in: Kafka-engine table -> materialized view -> raw table. The model's SELECT is the view's.

  The raw table is the only copy of the data, so nothing here drops or empties it, and a full refresh
  changes nothing. The adapter's materialized_view would wipe it.
#}
{% materialization kafka_landing, adapter='clickhouse' %}
    {% do begin_node() %}
    {% set stem = this.identifier[:-4] %}
    {% set names = {'raw': stem ~ '_raw', 'kafka': stem ~ '_kafka', 'mv': stem ~ '_mv'} %}
    {% set kafka, mv = this.replace_path(identifier=names.kafka), this.replace_path(identifier=names.mv) %}
    {% set found = dict(fetch(
        "select name, comment from system.tables where database = '" ~ this.schema ~ "' and name in " ~ in_list(names.values() | list)
    ) | map('list')) %}
    {% for name, comment in found.items() if read_tag(comment) is none %}
        {% do refuse(this.schema ~ '.' ~ name ~ ' exists, but is not ours. Rename it, or choose a prefix.') %}
    {% endfor %}

    {% if names.raw not in found %}
        {% do create_raw_table(this) %}
    {% endif %}

    {% set engine = kafka_engine(model.config.meta.topic, stem) %}
    {% if engine and not engine.ddl %}
        {# A run that was given no broker leaves the stream as it is. #}
        {{ return(end_node('streaming' if names.mv in found else 'no broker')) }}
    {% endif %}
    {% set logic = local_md5(sql ~ engine.ddl)[:16] if engine else none %}
    {% set built = read_tag(found[names.mv]).logic if names.mv in found and names.kafka in found else none %}
    {% if logic == built and (engine or found | length < 2) %}
        {{ return(end_node('streaming' if engine else 'no topic')) }}
    {% endif %}

    {# The consumer commits an offset only after its insert, so stopping it loses nothing. It goes first:
       without its view it could still commit a block that it had read. #}
    {% do check_in_charge() %}
    {% do drop_table(kafka) %}
    {% do drop_table(mv) %}
    {% if engine %}
        {% do run('create table if not exists ' ~ kafka ~ ' ' ~ on_cluster() ~ ' (raw String) engine = ' ~ engine.ddl ~ ' comment ' ~ tag_comment()) %}
        {% do run('create materialized view if not exists ' ~ mv ~ ' ' ~ on_cluster() ~ ' to ' ~ this ~ ' as (\n' ~ sql ~ '\n' ~ engine.filter ~ ') comment ' ~ tag_comment({'logic': logic})) %}
    {% endif %}
    {{ return(end_node('connected' if engine else 'no topic')) }}
{% endmaterialization %}


{% macro create_raw_table(relation) %}
    {% set counter = 'codec(Delta, ZSTD(1))' %}
    {% do create_table(
        relation,
        [
            ['raw', 'String codec(ZSTD(1))'],
            ['ingest_ts', "DateTime64(6, 'UTC') default now64(6) " ~ counter],
            ['batch_id', 'UInt64 default toUnixTimestamp64Micro(now64(6)) ' ~ counter],
            ['delivery_id', 'UInt64 default generateSnowflakeID() ' ~ counter],
            ['kafka_topic', 'LowCardinality(String)'],
            ['kafka_partition', 'UInt32 codec(ZSTD(1))'],
            ['kafka_offset', 'UInt64 ' ~ counter],
            ['load_id', 'LowCardinality(String)'],
            ['file', 'LowCardinality(String)'],
            ['line', 'UInt64 ' ~ counter],
            ['timezone', 'LowCardinality(String)'],
        ],
        order_by='batch_id, delivery_id',
        partition_by='toYYYYMM(ingest_ts)',
        extra='projection batches (select batch_id, load_id, count() group by batch_id, load_id), '
            ~ 'index arrival ingest_ts type minmax granularity 1',
        settings={'lightweight_mutation_projection_mode': "'rebuild'"},
    ) %}
{% endmacro %}


{# The view parses nothing: if it threw on one message, the consumer would retry that block for ever. #}
{% macro kafka_message() -%}
    raw,
    _topic as kafka_topic,
    toUInt32(_partition) as kafka_partition,
    _offset as kafka_offset,
    {%- for header in ['load_id', 'file', 'timezone'] %}
    `_headers.value`[indexOf(`_headers.name`, '{{ header }}')] as {{ header }},
    {%- endfor %}
    toUInt64OrZero(`_headers.value`[indexOf(`_headers.name`, 'line')]) as line
{%- endmacro %}
