services:
  fairline:
    build: .
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    ports:
      - '127.0.0.1:3000:3000'
    environment:
      REDIS_URL: redis://redis:6379
      FAIRLINE_SECRET: ${FAIRLINE_SECRET:?put 32 or more random characters in .env, such as from openssl rand -hex 32}
      FAIRLINE_ADMIN_TOKEN: ${FAIRLINE_ADMIN_TOKEN:?put 16 or more random characters in .env, such as from openssl rand -hex 32}
      FAIRLINE_PUBLIC_URL: ${FAIRLINE_PUBLIC_URL:-}
      FAIRLINE_WORKERS: ${FAIRLINE_WORKERS:-}
      FAIRLINE_TRUST_PROXY: ${FAIRLINE_TRUST_PROXY:-}
      FAIRLINE_LOG_LEVEL: ${FAIRLINE_LOG_LEVEL:-}
    networks: [default, storage]
    depends_on:
      redis:
        condition: service_healthy

  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    # A ticket is on disk before it is acknowledged, and is never evicted.
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction --save ""
    volumes:
      - redis-data:/data
    networks: [storage]
    healthcheck:
      test: ['CMD-SHELL', 'redis-cli ping | grep -q PONG']
      interval: 2s
      start_period: 2m

networks:
  # Redis has no password, so only Fairline may reach it.
  storage:
    internal: true

volumes:
  redis-data:
