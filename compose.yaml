# Run `omoide init` here. It writes config.toml, which user 10001 must be able to read, and the tokens to .env. Then either
#
#   docker compose --profile single up -d    one process, with the embedded store
#   docker compose --profile scale up -d     two, with PostgreSQL and Chroma; .env also sets POSTGRES_PASSWORD
#
# In `scale`, the first worker polls Telegram and each runs its own Discord shards. docs/telegram.md has what a webhook needs.

x-bot: &bot
  build: .
  restart: unless-stopped
  stop_grace_period: 40s
  env_file: .env
  configs: [{ source: omoide, target: /etc/omoide/config.toml }]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-worker: &worker
  <<: *bot
  profiles: [scale]
  depends_on:
    postgres: { condition: service_healthy }
    chroma: { condition: service_started }

x-worker-environment: &worker-environment
  OMOIDE_CONFIG: /etc/omoide/config.toml
  OMOIDE_PROCESS__COUNT: "2"
  OMOIDE_STORE__DATABASE_URL: postgresql://omoide@postgres/omoide
  OMOIDE_STORE__CHROMA_URL: http://chroma:8000
  PGPASSWORD: ${POSTGRES_PASSWORD:-}

services:
  omoide:
    <<: *bot
    profiles: [single]
    environment:
      OMOIDE_CONFIG: /etc/omoide/config.toml
    ports: ["127.0.0.1:8737:8737"]
    volumes: ["omoide:/var/lib/omoide"]

  worker-1:
    <<: *worker
    environment: { <<: *worker-environment, OMOIDE_PROCESS__NUMBER: "1" }
    ports: ["127.0.0.1:8737:8737"]
    volumes: ["worker-1:/var/lib/omoide"]

  worker-2:
    <<: *worker
    environment: { <<: *worker-environment, OMOIDE_PROCESS__NUMBER: "2" }
    ports: ["127.0.0.1:8738:8737"]
    volumes: ["worker-2:/var/lib/omoide"]

  postgres:
    image: postgres:15
    profiles: [scale]
    restart: unless-stopped
    environment:
      POSTGRES_USER: omoide
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=omoide]
      interval: 5s
    volumes: ["postgres:/var/lib/postgresql/data"]

  chroma:
    image: chromadb/chroma:1.5.9
    profiles: [scale]
    restart: unless-stopped
    volumes: ["chroma:/data"]

configs:
  omoide: { file: ./config.toml }

volumes:
  omoide:
  worker-1:
  worker-2:
  postgres:
  chroma:
