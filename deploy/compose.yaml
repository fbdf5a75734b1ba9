# Fairtable with Postgres and Redis: docker compose -f deploy/compose.yaml up --build --wait
name: fairtable

services:
  fairtable:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # The first start makes the signing key. Back up its volume along with the database.
    entrypoint:
      - sh
      - -ec
      - |
        key="$$FAIRTABLE_SIGNING_KEY_FILE"
        if [ ! -s "$$key" ]; then
          (umask 077 && fairtable keygen > "$$key.new")
          mv "$$key.new" "$$key"
        fi
        exec fairtable "$$@"
      - sh
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      FAIRTABLE_DATABASE_URL: postgresql://fairtable@postgres:5432/fairtable
      FAIRTABLE_REDIS_URL: redis://redis:6379/0
      FAIRTABLE_SIGNING_KEY_FILE: /var/lib/fairtable/signing-key.pem
      # Not published, so only containers on this network can read the metrics.
      FAIRTABLE_METRICS_PORT: "9090"
      # Outside the URL, a password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:-fairtable}
    ports:
      - ${LISTEN:-127.0.0.1:8000}:8000
    volumes:
      - signing-key:/var/lib/fairtable
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/readyz", timeout=4)
      interval: 5s
      start_period: 60s
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:18-alpine
    environment:
      POSTGRES_USER: fairtable
      POSTGRES_DB: fairtable
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-fairtable}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the server that sets up a new database answers on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, fairtable]
      interval: 2s
      start_period: 60s
    restart: unless-stopped

  redis:
    image: redis:8-alpine
    # Everything in Redis is rebuilt from the log, so it keeps nothing on disk.
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  postgres:
  signing-key:
