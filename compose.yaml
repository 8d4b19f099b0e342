# Put config.toml beside this file, readable by user 10001, and the tokens in .env. Then either
#
#   docker compose --profile single up -d    one process, with the embedded store
#   docker compose --profile scale up -d     two, with PostgreSQL and Chroma; .env also sets POSTGRES_PASSWORD

x-bot: &bot
  build: .
  restart: unless-stopped
  stop_grace_period: 40s
  env_file: .env
  configs: [{ source: omoide, target: /etc/omoide/config.toml }]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  omoide:
    <<: *bot
    profiles: [single]
    environment:
      OMOIDE_CONFIG: /etc/omoide/config.toml
    ports: ["127.0.0.1:8737:8737"]
    volumes: ["omoide:/var/lib/omoide"]

  worker:
    <<: *bot
    profiles: [scale]
    # Each replica has a data folder of its own, in the image's anonymous volume.
    deploy: { replicas: 2 }
    environment:
      OMOIDE_CONFIG: /etc/omoide/config.toml
      OMOIDE_STORE__DATABASE_URL: postgresql://omoide@postgres/omoide
      OMOIDE_STORE__CHROMA_URL: http://chroma:8000
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    ports: ["127.0.0.1:8737-8738:8737"]
    depends_on:
      postgres: { condition: service_healthy }
      chroma: { condition: service_started }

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
  postgres:
  chroma:
