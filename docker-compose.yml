# Shortlist on PostgreSQL and a Temporal server. Run deploy/make-env.sh first.
# docs/larger-installations.md has the steps.
name: shortlist

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-shortlist: &shortlist
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  volumes: ["shortlist:/data"]
  env_file: .env
  environment:
    SHORTLIST_DATA_DIR: /data
    SHORTLIST_DATABASE_URL: postgresql://shortlist:${APP_DB_PASSWORD:?Run deploy/make-env.sh}@postgresql/shortlist
    SHORTLIST_SECRET_KEY: ${SHORTLIST_SECRET_KEY:?Run deploy/make-env.sh}
    SHORTLIST_TEMPORAL_UI_URL: http://localhost:8233
    # A proxy on the host reaches the container from Docker's own network.
    SHORTLIST_TRUSTED_PROXIES: ${SHORTLIST_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
    TEMPORAL_ADDRESS: temporal:7233
    TEMPORAL_NAMESPACE: shortlist
    # These are in .env for the other services.
    POSTGRES_PASSWORD: ""
    HISTORY_DB_PASSWORD: ""
  # Longer than a mail may take to leave.
  stop_grace_period: 40s

x-temporal-job: &temporal-job
  <<: *service
  image: temporalio/admin-tools:1.32.2
  user: temporal
  restart: "no"
  entrypoint: [/bin/sh]
  volumes: ["./deploy/temporal:/deploy:ro"]

x-often: &often
  interval: 5s
  timeout: 5s
  retries: 24

services:
  api:
    <<: *shortlist
    command: [api, --host, 0.0.0.0]
    # For an HTTPS proxy on this host. If the proxy is elsewhere, set API_LISTENS_ON in .env.
    ports: ["${API_LISTENS_ON:-127.0.0.1}:8000:8000"]
    # Not Temporal: applications are taken while it is down.
    depends_on:
      postgresql: {condition: service_healthy}
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *shortlist
    command: [worker]
    depends_on:
      postgresql: {condition: service_healthy}
      temporal-namespace: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, shortlist, doctor, --only, worker]
      interval: 1m
      timeout: 30s

  postgresql:
    <<: *service
    image: postgres:16.15-alpine
    user: postgres
    # An error's detail and statement can quote a row.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic, -c, max_connections=200]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Run deploy/make-env.sh}
      APP_DB_PASSWORD: ${APP_DB_PASSWORD:?Run deploy/make-env.sh}
      HISTORY_DB_PASSWORD: ${HISTORY_DB_PASSWORD:?Run deploy/make-env.sh}
    volumes:
      - postgresql:/var/lib/postgresql/data
      - ./deploy/databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    healthcheck:
      <<: *often
      # By TCP: while it is being set up, the server answers on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1]

  temporal-schema:
    <<: *temporal-job
    command: [/deploy/schema.sh]
    environment:
      SQL_HOST: postgresql
      SQL_PORT: "5432"
      SQL_USER: temporal
      SQL_PASSWORD: ${HISTORY_DB_PASSWORD:?Run deploy/make-env.sh}
      SCHEMAS: /etc/temporal/schema/postgresql/v12
    depends_on:
      postgresql: {condition: service_healthy}

  temporal:
    <<: *service
    image: temporalio/server:1.32.2
    user: temporal
    environment:
      DB: postgres12
      POSTGRES_SEEDS: postgresql
      DB_PORT: "5432"
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${HISTORY_DB_PASSWORD:?Run deploy/make-env.sh}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /deploy/dynamic-config.yaml
      LOG_LEVEL: warn
    volumes: ["./deploy/temporal:/deploy:ro"]
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    healthcheck:
      <<: *often
      test: [CMD, nc, -z, 127.0.0.1, "7233"]

  temporal-namespace:
    <<: *temporal-job
    command: [/deploy/namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: shortlist
    depends_on:
      temporal: {condition: service_healthy}

  temporal-ui:
    <<: *service
    image: temporalio/ui:2.56.1
    user: temporal
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: shortlist
    # It has no sign-in.
    ports: ["127.0.0.1:8233:8080"]
    depends_on:
      temporal: {condition: service_healthy}
    healthcheck:
      <<: *often
      test: [CMD, nc, -z, 127.0.0.1, "8080"]

  # For trials: set COMPOSE_PROFILES=trial and SHORTLIST_SMTP_URL=smtp://mailpit:1025.
  mailpit:
    <<: *service
    profiles: [trial]
    image: axllent/mailpit:v1.30.5
    user: nobody
    environment:
      MP_DISABLE_VERSION_CHECK: "true"
      MP_SMTP_DISABLE_RDNS: "true"
    ports: ["127.0.0.1:8025:8025"]
    healthcheck:
      <<: *often
      test: [CMD, /mailpit, readyz]

volumes:
  postgresql:
  shortlist:
