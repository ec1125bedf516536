# Erstwhile beside the official Neo4j image. Put NEO4J_PASSWORD in .env, then:
#
#   docker compose run --rm erstwhile keys create --user you --role admin --all-workspaces
#   docker compose up -d
#
# The key comes first because the service listens beyond loopback only once a key exists.
services:
  neo4j:
    image: neo4j:2026.08.1-community
    restart: unless-stopped
    stop_grace_period: 60s
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in .env, 8 characters or more}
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
      test: ["CMD-SHELL", 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#neo4j/}" "RETURN 1"']
      interval: 10s
      timeout: 20s
      retries: 12

  erstwhile:
    build: .
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    ports:
      - 127.0.0.1:8765:8765

volumes:
  neo4j:
