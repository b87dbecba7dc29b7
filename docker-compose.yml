# Put POSTGRES_PASSWORD and TAGWISE_ADMIN_KEY in a file named .env, then run `docker compose up`.
# `openssl rand -hex 24` makes a good value for either. Other TAGWISE_* settings can go in the same file.
name: tagwise

x-tagwise: &tagwise
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  # Imports spill to /tmp. The cache keeps what is compiled for this host's processor.
  volumes: [/tmp, /var/cache/tagwise]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    TAGWISE_DATABASE_URL: postgresql://tagwise@postgres/tagwise
    # Kept out of the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    TAGWISE_ADMIN_KEY: ${TAGWISE_ADMIN_KEY:?set TAGWISE_ADMIN_KEY in .env}
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: tagwise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server that listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tagwise]
      interval: 5s
      start_period: 1m

  # Its health check is the image's own, on /health/ready.
  api:
    <<: *tagwise
    command: [serve, --host, 0.0.0.0, --no-worker]
    stop_grace_period: 40s
    ports:
      - ${API_ADDRESS:-127.0.0.1:8000}:8000

  worker:
    <<: *tagwise
    command: [worker]
    healthcheck:
      # The worker has no port. It can do its work for as long as it runs and reaches the database.
      test: [CMD, python, -c, "import os, psycopg; psycopg.connect(os.environ['TAGWISE_DATABASE_URL']).close()"]
      interval: 30s
      timeout: 10s

volumes:
  postgres:
