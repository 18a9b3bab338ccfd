# One box, with SQLite and embedded Chroma. See docs/operating.md.
name: paperbot

services:
  paperbot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # A refused token leaves it unhealthy, with the cause in its log, and not restarting for ever.
    command: [serve, --stay]
    extra_hosts:
      # For a language model on this machine.
      - host.docker.internal:host-gateway
    env_file: ../.env
    environment:
      # These win over a .env that was written for the host.
      PAPERBOT_DATA_DIR: /data
      PAPERBOT_REPLICA_DIR: /data
      PAPERBOT_CACHE_DIR: /home/paperbot/.cache/paperbot
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 60s

volumes:
  data:
