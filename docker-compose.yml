# Settings come from a file named .env, beside this one. See docs/operations.md.
x-fluffhammer: &fluffhammer
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  environment:
    DATABASE_URL: postgres://fluffhammer@postgres:5432/fluffhammer
    # Kept out of the URL, where its punctuation would have to be percent-encoded.
    PGPASSWORD: &password "${POSTGRES_PASSWORD:?choose a database password, and put it in .env as POSTGRES_PASSWORD}"
    REDIS_URL: redis://redis:6379/0
    FLUFFHAMMER_DATA_DIR: /data
    FLUFFHAMMER_ALLOWED_HOSTS: ${FLUFFHAMMER_ALLOWED_HOSTS:-}
    FLUFFHAMMER_PUBLIC_URL: ${FLUFFHAMMER_PUBLIC_URL:-}
    FLUFFHAMMER_SECRET_KEY: ${FLUFFHAMMER_SECRET_KEY:-}
    FLUFFHAMMER_SIGN_UP: ${FLUFFHAMMER_SIGN_UP:-}
    FLUFFHAMMER_TIME_ZONE: ${FLUFFHAMMER_TIME_ZONE:-}
    FLUFFHAMMER_WEBHOOK_HOSTS: ${FLUFFHAMMER_WEBHOOK_HOSTS:-}

services:
  web:
    <<: *fluffhammer
    command: [fluffhammer, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["${WEB_HOST:-127.0.0.1}:${WEB_PORT:-8000}:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started} # Play goes on without it.
    healthcheck:
      # Not urllib, which would go through any proxy that Docker is set up with.
      test:
        - CMD
        - python
        - -c
        - |
          from http.client import HTTPConnection
          web = HTTPConnection("127.0.0.1:8000")
          web.request("GET", "/healthz")
          raise SystemExit(web.getresponse().status != 200)
      interval: 10s
      timeout: 10s
      start_period: 2m

  worker:
    <<: *fluffhammer
    command: [fluffhammer, worker, --concurrency, "${WORKER_CONCURRENCY:-2}"]
    stop_grace_period: 30s
    depends_on:
      web: {condition: service_healthy} # It is the one that migrates the database.
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, fluffhammer, worker, --check]
      interval: 30s
      timeout: 20s
      start_period: 1m

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -h, 0.0.0.0, -p, "5432", -c, max_connections=200]
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      PGDATA: /var/lib/postgresql/data
      POSTGRES_DB: fluffhammer
      POSTGRES_USER: fluffhammer
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP, because on its first start the image runs a short-lived server on the socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, fluffhammer]
      interval: 5s
      timeout: 5s
      start_period: 1m

  # It only wakes workers. Jobs are kept in the database, so it saves nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --bind, 0.0.0.0, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -h, 127.0.0.1, -p, "6379", ping]
      interval: 5s
      timeout: 5s

volumes:
  data:
  postgres:
