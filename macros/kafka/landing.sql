{#
  Each topic's way in: Kafka-engine table -> materialized view -> raw table. It is the pre-hook of stg_topics.

  A raw table is the only copy of the data, so nothing here drops or empties it, and a full refresh
  changes nothing. The adapter's materialized_view would wipe it.
#}
{% macro land_topics() %}
    {{ return('') if not execute }}
    {% set topics = clickstream.declarations() %}
    {% set server = clickstream.kafka_server() %}
    {% set found = dict(clickstream.fetch("select name, comment from system.tables where database = '" ~ clickstream.layer('stg') ~ "'") | map('list')) %}
    {% for topic in topics %}
        {% set stem = modules.re.sub('_raw$', '', topic.raw) %}
        {% for name in [topic.raw, stem ~ '_kafka', stem ~ '_mv'] if name in found and clickstream.properties_in(found[name]) is none %}
            {% do clickstream.refuse(clickstream.layer('stg') ~ '.' ~ name ~ ' exists, but is not ours. Rename it, or choose a prefix.') %}
        {% endfor %}
        {% do clickstream.create_raw_table(topic.raw_relation) if topic.raw not in found %}

        {% set name = clickstream.setting('topics').get(topic.topic, topic.topic) if topic.is_on and clickstream.setting('kafka') else none %}
        {# A run that was given no broker leaves the stream as it is. #}
        {% do clickstream.connect_topic(topic, stem, name, server, found) if server.brokers or not name %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{# Make the Kafka table and its view read the topic `name`, or with none drop them. #}
{% macro connect_topic(topic, stem, name, server, found) %}
    {% set kafka, mv = '`' ~ clickstream.layer('stg') ~ '`.`' ~ stem ~ '_kafka`', '`' ~ clickstream.layer('stg') ~ '`.`' ~ stem ~ '_mv`' %}
    {% set engine = clickstream.kafka_engine(name, stem, server) if name %}
    {# The view parses nothing: if it threw on one message, the consumer would retry that block for ever. #}
    {% set query %}
        select
            raw, _topic as kafka_topic, toUInt32(_partition) as kafka_partition, _offset as kafka_offset,
            {%- for header in ['load_id', 'file', 'timezone'] %}
            `_headers.value`[indexOf(`_headers.name`, '{{ header }}')] as {{ header }},
            {%- endfor %}
            toUInt64OrZero(`_headers.value`[indexOf(`_headers.name`, 'line')]) as line
        from {{ kafka }}
        {#- The built-in broker outlives a reset and serves every prefix, so its producer names the warehouse it means. #}
        {% if server.is_embedded %}where `_headers.value`[indexOf(`_headers.name`, 'warehouse')] in ('', '{{ server.warehouse }}'){% endif %}
    {% endset %}
    {% set mark = clickstream.marker({'logic': local_md5(query ~ engine)[:16]}) %}
    {% if [found.get(stem ~ '_kafka'), found.get(stem ~ '_mv')] != ([clickstream.marker(), mark] if name else [none, none]) %}
        {# The consumer commits an offset only after its insert, so stopping it loses nothing. It goes first:
           without its view it could still commit a block that it had read. #}
        {% do clickstream.check_still_the_writer() %}
        {% do clickstream.drop_table(kafka) %}
        {% do clickstream.drop_table(mv) %}
        {% if name %}
            {% do clickstream.run('create table if not exists ' ~ kafka ~ ' ' ~ clickstream.on_cluster() ~ ' (raw String) engine = ' ~ engine ~ " comment '" ~ clickstream.marker() ~ "'") %}
            {% do clickstream.run('create materialized view if not exists ' ~ mv ~ ' ' ~ clickstream.on_cluster() ~ ' to ' ~ topic.raw_relation ~ ' as (' ~ query ~ ") comment '" ~ mark ~ "'") %}
        {% endif %}
    {% endif %}
{% endmacro %}


{% macro create_raw_table(relation) %}
    {% set counter = 'codec(Delta, ZSTD(1))' %}
    {% do clickstream.create_table(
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
        'partition by toYYYYMM(ingest_ts) order by (batch_id, delivery_id)',
        extra='projection batches (select batch_id, load_id, count() group by batch_id, load_id), '
            ~ 'index arrival ingest_ts type minmax granularity 1',
        settings={'lightweight_mutation_projection_mode': 'rebuild'},
    ) %}
{% endmacro %}


{# For source freshness: a source that has never had a message is not stale. #}
{% macro last_delivery(raw_table) -%}
    select if(count() = 0, now64(6, 'UTC'), max(ingest_ts)) from {{ raw_table }}
{%- endmacro %}
