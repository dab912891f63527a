{# Where the broker is, and what else the Kafka tables need to know of the server. #}
{% macro kafka_server() %}
    {% set warehouse, has_brokers, is_embedded = clickstream.fetch(
        'select (select argMin(id, created_at) from ' ~ clickstream.meta_table('warehouse') ~ "), countIf(macro = 'kafka_brokers'),"
        ~ " countIf(macro = 'clickstream_home') from system.macros"
    )[0] %}
    {# A server macro keeps the stored DDL right when the broker's address changes. #}
    {% set brokers = '{kafka_brokers}' if has_brokers else env_var('KAFKA_BOOTSTRAP_SERVERS', '') %}
    {{ return({'warehouse': warehouse, 'brokers': brokers, 'has_brokers': has_brokers, 'is_embedded': is_embedded}) }}
{% endmacro %}


{# The group carries the warehouse's id, so each warehouse gets every message, and its replicas share them. #}
{% macro kafka_engine(topic_name, stem, server) -%}
    Kafka settings
        kafka_broker_list = {{ clickstream.literal(server.brokers) }},
        kafka_topic_list = {{ clickstream.literal(topic_name) }},
        kafka_group_name = 'clickstream-{{ server.warehouse }}-{{ stem }}',
        kafka_format = 'RawBLOB',
        kafka_thread_per_consumer = 1,
        kafka_poll_timeout_ms = 100,
        kafka_flush_interval_ms = {{ 200 if server.is_embedded else 3000 }}
        {#- A server that names the broker holds the credentials too. #}
        {%- for name, value in ({} if server.has_brokers else clickstream.kafka_security()).items() %},
        {{ name }} = {{ value }}
        {%- endfor %}
{%- endmacro %}


{# TLS and SASL as settings of a Kafka table. #}
{% macro kafka_security() %}
    {% set protocol = env_var('KAFKA_SECURITY_PROTOCOL', '') or 'PLAINTEXT' %}
    {% set security = {} if protocol == 'PLAINTEXT' else {'kafka_security_protocol': clickstream.literal(protocol)} %}
    {% if protocol.startswith('SASL') %}
        {# dbt masks the value of any DBT_ENV_SECRET_ variable in all that it writes, but lets no macro read
           one. So `clickstream env` sets two variables to the password, escaped as it stands in the SQL. #}
        {% set password = env_var('KAFKA_SASL_PASSWORD_SQL', '') %}
        {% if not password %}
            {% do clickstream.refuse('SASL needs KAFKA_SASL_PASSWORD. For plain dbt, then run: eval "$(clickstream env)"') %}
        {% endif %}
        {% do security.update(
            kafka_sasl_mechanism=clickstream.literal(env_var('KAFKA_SASL_MECHANISM', '') or 'PLAIN'),
            kafka_sasl_username=clickstream.literal(env_var('KAFKA_SASL_USERNAME', '')),
            kafka_sasl_password="'" ~ password ~ "'",
        ) %}
    {% endif %}
    {{ return(security) }}
{% endmacro %}
