# The whole monitor on one machine: `docker compose up`. docs/compose.md is the manual.
name: trollwatch

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotates, unlike the default

x-checks: &checks
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 5m

x-environment: &environment
  TROLLWATCH_BROKER: kafka:19092

x-trollwatch: &trollwatch
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  stop_grace_period: 30s
  env_file:
    - { path: .env, required: false }
  environment: *environment
  depends_on:
    kafka: { condition: service_healthy }
  healthcheck:
    <<: *checks
    test: [CMD, python, /opt/trollwatch/is_ready.py]

services:
  passwords:
    <<: *service
    build: .
    restart: "no"
    read_only: true
    network_mode: none
    entrypoint: [python, /opt/trollwatch/make_passwords.py]
    command: [/var/lib/trollwatch/console, /var/lib/trollwatch/grafana]
    volumes: ["passwords:/var/lib/trollwatch"]
    mem_limit: 32m

  kafka:
    <<: *service
    image: apache/kafka:4.4.0
    environment:
      CLUSTER_ID: dHJvbGx3YXRjaC1sb2NhbA
      KAFKA_HEAP_OPTS: -Xms256m -Xmx448m
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:19093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_LISTENERS: CONTAINERS://:19092,HOST://:9092,CONTROLLER://127.0.0.1:19093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:19092,HOST://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_CLEANER_DEDUPE_BUFFER_SIZE: 33554432 # the default would take 128 MB of this small heap
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    stop_grace_period: 60s
    healthcheck:
      <<: *checks
      test: [CMD, bash, -c, ": < /dev/tcp/127.0.0.1/19092"]
    mem_limit: 896m

  ingest:
    <<: *trollwatch
    command: ingest ${TROLLWATCH_SOURCE:-synthetic}
    mem_limit: 320m

  worker:
    <<: *trollwatch
    command: worker
    deploy:
      replicas: ${WORKERS:-2}
    mem_limit: ${WORKER_MEMORY:-512m}

  console:
    <<: *trollwatch
    command: console
    environment:
      <<: *environment
      TROLLWATCH_CONSOLE_PASSWORD_FILE: /run/passwords/console
      SQLITE_TMPDIR: /var/lib/trollwatch # in /tmp, the cases' index would count against the memory limit
    ports: ["127.0.0.1:${CONSOLE_PORT:-8470}:8470"]
    volumes: ["passwords:/run/passwords:ro", "index:/var/lib/trollwatch"]
    depends_on:
      kafka: { condition: service_healthy }
      passwords: { condition: service_completed_successfully }
    mem_limit: ${CONSOLE_MEMORY:-768m} # with the process that draws portraits

  deliver:
    <<: *trollwatch
    command: deliver --state /var/lib/trollwatch
    environment:
      <<: *environment
      TROLLWATCH_CONSOLE_URL: ${TROLLWATCH_CONSOLE_URL:-http://localhost:${CONSOLE_PORT:-8470}}
    volumes: ["delivery:/var/lib/trollwatch"]
    depends_on:
      worker: { condition: service_healthy }
    mem_limit: 256m

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
    read_only: true
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
    mem_limit: 256m

  grafana:
    <<: *service
    image: grafana/grafana:12.3.3
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/passwords/grafana
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/watch.json
      # Nothing here needs the internet.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - passwords:/run/passwords:ro
      - grafana:/var/lib/grafana
    depends_on:
      passwords: { condition: service_completed_successfully }
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
    mem_limit: 512m

volumes:
  delivery:
  grafana:
  index:
  kafka:
  passwords:
  prometheus:
