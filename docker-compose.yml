# FalkorDB, its browser and the Threadgraph service, reachable from this machine only.
#
#   docker compose run --rm threadgraph create-token NAME --write
#   docker compose up --detach
#
# FALKORDB_PASSWORD, in the environment or in .env, gives the server a password. It goes into a
# URL and a command line as it is, so use letters and digits.
name: threadgraph

services:
  falkordb:
    image: falkordb/falkordb:v4.16.3
    restart: unless-stopped
    ports:
      - 127.0.0.1:6379:6379
      - 127.0.0.1:3000:3000 # The browser.
    environment:
      BROWSER: "1"
      REDIS_ARGS: >-
        --appendonly yes --appendfsync always
        ${FALKORDB_PASSWORD:+--requirepass ${FALKORDB_PASSWORD}}
      # Replaces the image's caps on time, rows and queued queries. EFFECTS_THRESHOLD keeps this
      # version's log to one format, and CMD_INFO would keep the text of queries.
      FALKORDB_ARGS: EFFECTS_THRESHOLD 2000000000 CMD_INFO no
      FALKORDB_PASSWORD: ${FALKORDB_PASSWORD:-}
    volumes:
      - graph:/var/lib/falkordb/data
    healthcheck:
      test:
        - CMD-SHELL
        - redis-cli $${FALKORDB_PASSWORD:+--no-auth-warning -a $$FALKORDB_PASSWORD} ping | grep -q PONG
      interval: 5s
      timeout: 5s
      start_period: 5m

  threadgraph:
    build: .
    command: [serve, --host, 0.0.0.0, --port, "8765"]
    # A checkout is known by its host and folder, so the name must outlast the container.
    hostname: threadgraph
    # The daemon detaches, and needs a first process that reaps it.
    init: true
    restart: unless-stopped
    stop_grace_period: 1m
    depends_on:
      falkordb:
        condition: service_healthy
    ports:
      - 127.0.0.1:8765:8765
    environment:
      THREADGRAPH_URL: redis://:${FALKORDB_PASSWORD:-}@falkordb:6379
      THREADGRAPH_GRAPH: ${THREADGRAPH_GRAPH:-team}
    volumes:
      - data:/data

volumes:
  graph:
  data:
