# Replicas that share PostgreSQL and a Chroma server. Put POSTGRES_PASSWORD (letters and digits) in .env.
name: paperbot

services:
  paperbot:
    extends:
      file: compose.yml
      service: paperbot
    environment:
      PAPERBOT_DATABASE_URL: postgresql://paperbot:${POSTGRES_PASSWORD:?put it in .env}@postgres/paperbot
      # Only the indexes are in each container, and go with it. Backups are on the volume.
      PAPERBOT_REPLICA_DIR: /home/paperbot/replica
      PAPERBOT_CHROMA_URL: http://chroma:8000
    deploy:
      replicas: 2
    depends_on:
      postgres:
        condition: service_healthy
      chroma:
        condition: service_started

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: paperbot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=paperbot]
      interval: 5s
    restart: unless-stopped

  chroma:
    image: chromadb/chroma:1.5.9
    volumes:
      - chroma:/data
    restart: unless-stopped

volumes:
  data:
  postgres:
  chroma:
