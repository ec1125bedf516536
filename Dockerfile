# The service alone. It expects a Neo4j at NEO4J_URI, such as the one in docker-compose.yml.
FROM python:3.12-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/erstwhile \
    && /opt/erstwhile/bin/pip install --no-cache-dir -c /source/constraints.txt "/source[slack]"

FROM python:3.12-slim-bookworm
COPY --from=build /opt/erstwhile /opt/erstwhile
RUN apt-get update && apt-get install -y --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* && useradd --create-home erstwhile
USER erstwhile
WORKDIR /home/erstwhile
ENV PATH=/opt/erstwhile/bin:$PATH ERSTWHILE_HOST=0.0.0.0

# With the models in the image, a container needs no network but its way to Neo4j.
RUN python -c "from extraction.models import download; download.spacy_model(); download.embedding_model()" \
    && python -c "from extraction.models.judge.running import judge_model; judge_model()" \
    && python -c "from extraction.models.reranking import reranker_model; reranker_model()"

EXPOSE 8765
HEALTHCHECK --start-period=180s CMD ["python", "-c", \
    "import httpx; httpx.get('http://127.0.0.1:8765/readyz', trust_env=False).raise_for_status()"]
ENTRYPOINT ["erstwhile"]
CMD ["serve"]
