# Needs DAREGA_DOMAIN and DAREGA_DATABASE_PASSWORD in .env: see docs/deployment.md.

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local  # it rotates

x-darega: &darega
  <<: *service
  build: {context: ., target: site}
  init: true
  volumes: ["home:/data"]
  environment:
    DAREGA_PUBLIC_URL: https://${DAREGA_DOMAIN:?Put the host name in .env}
    DAREGA_BEHIND_PROXY: "true"
    DAREGA_STARTED_BY: compose  # so that pages show commands that work here
    DAREGA_DATABASE_URL: postgres://darega@database:5432/darega
    PGPASSWORD: ${DAREGA_DATABASE_PASSWORD:?Put a long random password in .env}
    DAREGA_BROKER_URL: redis://redis:6379/0
    DAREGA_ENCODERS: ${DAREGA_ENCODERS:-}
    DAREGA_PROCESSES: ${DAREGA_PROCESSES:-}
    DAREGA_TRAINING_THREADS: ${DAREGA_TRAINING_THREADS:-}
    DAREGA_TIME_ZONE: ${DAREGA_TIME_ZONE:-Asia/Tokyo}
  depends_on:
    database: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  proxy:
    <<: *service
    build: {context: ., target: proxy}
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      DAREGA_DOMAIN: ${DAREGA_DOMAIN:?Put the host name in .env}
    volumes: ["certificates:/home/proxy"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2020/"]

  # Publish no port of it: it believes the forwarded headers of whoever reaches it.
  web:
    <<: *darega
    command: darega serve --host 0.0.0.0 --port 8000 --no-runner --processes ${DAREGA_WEB_PROCESSES:-4}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/?only=database')
      start_period: 60s

  runner:
    <<: *darega
    command: darega runner
    healthcheck:
      test: [CMD, darega, check, runner]
      start_period: 60s

  trainer:
    <<: *darega
    build: {context: ., target: training}
    command: darega runner --queue training
    healthcheck:
      test: [CMD, darega, check, database, trainer]
      start_period: 60s

  database:
    <<: *service
    image: postgres:15-bookworm
    user: postgres
    # A failed statement would put its links and codes in the log.
    command: postgres -c max_connections=200 -c log_min_error_statement=panic -c log_error_verbosity=terse
    shm_size: 256m
    environment:
      POSTGRES_USER: darega
      POSTGRES_PASSWORD: ${DAREGA_DATABASE_PASSWORD:?Put a long random password in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, darega]
      interval: 5s
      start_period: 60s

  # It only wakes job runners, so it keeps nothing.
  redis:
    <<: *service
    image: redis:7-bookworm
    user: redis
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  certificates:
  database:
  home:
