# ClickHouse, Apache Kafka and Dagster. Copy .env.example to .env and choose the passwords first.
#
#   docker compose up --wait                      Dagster on http://127.0.0.1:3000
#   docker compose --profile superset up --wait   and Superset on http://127.0.0.1:8088
#   docker compose --profile metrics up --wait    and Prometheus on port 9090, with Grafana on 3001
#   docker compose --profile cluster up --wait    and two replicas, on ports 8124 and 8125, with Keeper
name: clickstream

x-health: &health
  interval: 5s
  timeout: 10s
  retries: 12
  start_period: 60s

x-accounts: &accounts
  CLICKHOUSE_USER: ${CLICKHOUSE_USER:-default}
  CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?copy .env.example to .env and choose a password}
  CLICKHOUSE_READER_PASSWORD: ${CLICKHOUSE_READER_PASSWORD:?copy .env.example to .env and choose a password}

x-clickhouse: &clickhouse
  image: clickhouse/clickhouse-server:26.3.32.14
  restart: unless-stopped
  environment: *accounts
  ulimits:
    nofile: 262144
  healthcheck:
    <<: *health
    test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8123/ping"]

x-replica: &replica
  <<: *clickhouse
  profiles: [cluster]
  depends_on:
    keeper: {condition: service_healthy}

x-app: &app
  build: {context: ., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  init: true
  environment:
    <<: *accounts
    CLICKHOUSE_HOST: clickhouse
    KAFKA_BOOTSTRAP_SERVERS: kafka:19092
    CLICKSTREAM_PREFIX: ${CLICKSTREAM_PREFIX:-}
    CLICKSTREAM_TIMEZONE: ${CLICKSTREAM_TIMEZONE:-}
    CLICKSTREAM_TOPICS: ${CLICKSTREAM_TOPICS:-}
    CLICKSTREAM_ALERT_URL: ${CLICKSTREAM_ALERT_URL:-}
  depends_on:
    clickhouse: {condition: service_healthy}
    kafka: {condition: service_healthy}

services:
  clickhouse:
    <<: *clickhouse
    ports: ["127.0.0.1:8123:8123"]
    volumes:
      - clickhouse:/var/lib/clickhouse
      # The image's entry script hands the folder of each configured disk to the server's user.
      - backups:/backups
      - &server ./deploy/clickhouse/server.xml:/etc/clickhouse-server/config.d/server.xml:ro
      - &reader ./deploy/clickhouse/reader.xml:/etc/clickhouse-server/users.d/reader.xml:ro

  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      # A broker tells clients where to find it, and that differs for containers and for the host.
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_NUM_PARTITIONS: 4
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      <<: *health
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s

  dagster:
    <<: *app
    command: [clickstream, ui, --host, 0.0.0.0, --port, "3000"]
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["dagster:/data"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:3000/server_info')"]

  superset:
    <<: *app
    profiles: [superset]
    command: [clickstream, dashboard, --host, 0.0.0.0, --port, "8088"]
    ports: ["127.0.0.1:8088:8088"]
    volumes: ["superset:/data"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8088/health')"]
      start_period: 10m  # The first start installs Superset into the volume.

  metrics:
    <<: *app
    profiles: [metrics]
    command: [clickstream, metrics, --host, 0.0.0.0, --port, "9464"]
    volumes: ["metrics:/data"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 9464))"]

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [metrics]
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./deploy/prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/prometheus/rules.yml:/etc/prometheus/rules.yml:ro
    healthcheck:
      <<: *health
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.1.0
    profiles: [metrics]
    restart: unless-stopped
    ports: ["127.0.0.1:3001:3000"]
    environment:
      # Anyone on this machine may look, and there is no account to log in to.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/clickstream.json
    volumes:
      - grafana:/var/lib/grafana
      - ./deploy/grafana/datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ./deploy/grafana/provider.yml:/etc/grafana/provisioning/dashboards/clickstream.yml:ro
      - ./deploy/grafana/clickstream.json:/etc/grafana/dashboards/clickstream.json:ro
    healthcheck:
      <<: *health
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:3000/api/health"]

  replica-1:
    <<: *replica
    hostname: replica-1
    ports: ["127.0.0.1:8124:8123"]
    volumes:
      - replica-1:/var/lib/clickhouse
      # One replica writes an archive, and both read it.
      - &shared replica-backups:/backups
      - *server
      - *reader
      - &cluster ./deploy/clickhouse/cluster.xml:/etc/clickhouse-server/config.d/cluster.xml:ro

  replica-2:
    <<: *replica
    hostname: replica-2
    ports: ["127.0.0.1:8125:8123"]
    volumes: ["replica-2:/var/lib/clickhouse", *shared, *server, *reader, *cluster]

  keeper:
    image: clickhouse/clickhouse-keeper:26.3.32.14
    profiles: [cluster]
    restart: unless-stopped
    environment:
      KEEPER_CONFIG: /etc/clickhouse-keeper/keeper.xml
    volumes:
      - keeper:/var/lib/clickhouse
      - ./deploy/clickhouse/keeper.xml:/etc/clickhouse-keeper/keeper.xml:ro
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9181 && printf ruok >&3 && grep -q imok <&3"]

volumes:
  backups:
  clickhouse:
  dagster:
  grafana:
  kafka:
  keeper:
  metrics:
  prometheus:
  replica-1:
  replica-2:
  replica-backups:
  superset:
