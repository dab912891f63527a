{# The ENGINE clause for a topic's Kafka table, and its view's filter. None if the topic is off. #}
{% macro kafka_engine(default_topic, stem) %}
    {% set topics = setting('topics') %}
    {% set known = graph.nodes.values() | selectattr('config.materialized', 'eq', 'kafka_landing') | map(attribute='config.meta.topic') | list %}
    {% for name in topics if name not in known %}
        {% do refuse("The setting topics names '" ~ name ~ "', which is none of " ~ known | sort | join(', ') ~ '.') %}
    {% endfor %}
    {% set topic = topics.get(default_topic, default_topic) %}
    {% if not topic or not setting('kafka') %}
        {{ return(none) }}
    {% endif %}

    {% set warehouse_id, has_brokers, is_embedded = fetch(
        'select (select argMin(id, created_at) from ' ~ meta_table('warehouse') ~ "), countIf(macro = 'kafka_brokers'),"
        ~ " countIf(macro = 'clickstream_home') from system.macros"
    )[0] %}
    {# A server macro keeps the stored DDL right when the broker's address changes. #}
    {% set brokers = '{kafka_brokers}' if has_brokers else env_var('KAFKA_BOOTSTRAP_SERVERS', '') %}
    {% if not brokers %}
        {{ return({'ddl': none}) }}
    {% endif %}

    {# The group carries the warehouse's id, so each warehouse gets every message, and its replicas share them. #}
    {% set ddl %}
        Kafka settings
            kafka_broker_list = {{ literal(brokers) }},
            kafka_topic_list = {{ literal(topic) }},
            kafka_group_name = 'clickstream-{{ warehouse_id }}-{{ stem }}',
            kafka_format = 'RawBLOB',
            kafka_thread_per_consumer = 1,
            kafka_poll_timeout_ms = 100,
            kafka_flush_interval_ms = {{ 200 if is_embedded else 3000 }}
            {#- A server that names the broker holds the credentials too. #}
            {%- for name, value in ({} if has_brokers else kafka_security()).items() %},
                {{ name }} = {{ value }}
            {%- endfor %}
    {% endset %}
    {# The built-in broker outlives a reset and serves every prefix, so its producer names the warehouse it means. #}
    {% set filter %}where `_headers.value`[indexOf(`_headers.name`, 'warehouse')] in ('', '{{ warehouse_id }}'){% endset %}
    {{ return({'ddl': ddl, 'filter': filter if is_embedded else ''}) }}
{% endmacro %}


{# TLS and SASL as settings of a Kafka table. #}
{% macro kafka_security() %}
    {% set protocol = env_var('KAFKA_SECURITY_PROTOCOL', '') or 'PLAINTEXT' %}
    {% set security = {} if protocol == 'PLAINTEXT' else {'kafka_security_protocol': literal(protocol)} %}
    {% if protocol.startswith('SASL') %}
        {# dbt masks the value of any DBT_ENV_SECRET_ variable in all that it writes, but lets no macro read
           one. So `clickstream env` sets two variables to the password, escaped as it stands in the SQL. #}
        {% set password = env_var('KAFKA_SASL_PASSWORD_SQL', '') %}
        {% if not password %}
            {% do refuse('SASL needs KAFKA_SASL_PASSWORD. For plain dbt, then run: eval "$(clickstream env)"') %}
        {% endif %}
        {% do security.update(
            kafka_sasl_mechanism=literal(env_var('KAFKA_SASL_MECHANISM', '') or 'PLAIN'),
            kafka_sasl_username=literal(env_var('KAFKA_SASL_USERNAME', '')),
            kafka_sasl_password="'" ~ password ~ "'",
        ) %}
    {% endif %}
    {{ return(security) }}
{% endmacro %}
