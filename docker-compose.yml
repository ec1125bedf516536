# Erstwhile beside the official Neo4j image. Put NEO4J_PASSWORD in .env, then:
#
#   docker compose run --rm erstwhile keys create --user you --role admin --all-workspaces
#   docker compose up -d
#
# The key comes first because the service listens beyond loopback only once a key exists.
# Every other setting in .env reaches the service too. Put a password with `$` in single quotes.
services:
  neo4j:
    image: neo4j:2026.08.1-community
    restart: unless-stopped
    stop_grace_period: 60s
    # The image's NEO4J_AUTH cannot hold a password with a slash, so such a one is set beforehand.
    entrypoint:
      - bash
      - -ec
      - |
        case "$$PASSWORD" in
          */*) su-exec neo4j:neo4j neo4j-admin dbms set-initial-password -- "$$PASSWORD" ;;
          *) export NEO4J_AUTH="neo4j/$$PASSWORD" ;;
        esac
        exec tini -g -- /startup/docker-entrypoint.sh neo4j
    environment:
      PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in .env, 8 characters or more}
      NEO4J_server_memory_heap_max__size: ${ERSTWHILE_NEO4J_HEAP:-1g}
      NEO4J_server_memory_pagecache_size: ${ERSTWHILE_NEO4J_PAGE_CACHE:-512m}
      NEO4J_db_query_default__language: CYPHER_25
      NEO4J_internal_cypher_use__parameter__size: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
    volumes:
      - neo4j:/data
    healthcheck:
      test: ["CMD-SHELL", 'cypher-shell -u neo4j -p "$$PASSWORD" "RETURN 1"']
      interval: 10s
      timeout: 20s
      retries: 12

  erstwhile:
    build: .
    restart: unless-stopped
    # It gives requests 20 seconds to finish.
    stop_grace_period: 30s
    depends_on:
      neo4j:
        condition: service_healthy
    env_file:
      - path: .env
        required: false
    # These come before .env, whose addresses and folders are the host's.
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
      NEO4J_DATABASE: neo4j
      ERSTWHILE_HOST: 0.0.0.0
      ERSTWHILE_PORT: "8765"
      ERSTWHILE_URL: ""
      ERSTWHILE_DATA_DIR: ""
      ERSTWHILE_CACHE_DIR: ""
      # In a container, 127.0.0.1 is the container. This is the host's Ollama.
      ERSTWHILE_LLM_URL: ${ERSTWHILE_LLM_URL:-http://host.docker.internal:11434/v1}
      ERSTWHILE_ASSIST_URL: ${ERSTWHILE_ASSIST_URL:-http://host.docker.internal:11434/v1}
      ERSTWHILE_JUDGE_URL: ${ERSTWHILE_JUDGE_URL:-http://host.docker.internal:11434/v1}
    extra_hosts:
      - host.docker.internal:host-gateway
    ports:
      - 127.0.0.1:${ERSTWHILE_PORT:-8765}:8765

volumes:
  neo4j:
