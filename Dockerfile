# The HTTP service. docker-compose.yml runs it beside FalkorDB: see docs/shared-server.md.
FROM python:3.12-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/threadgraph \
    && /opt/threadgraph/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.12-slim-bookworm
# git is for `sync --git`. libgomp is for the embedded engine, used when THREADGRAPH_URL is unset.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 threadgraph \
    && install --directory --owner threadgraph --group threadgraph /data
COPY --from=build /opt/threadgraph /opt/threadgraph

ENV PATH=/opt/threadgraph/bin:$PATH \
    THREADGRAPH_DIR=/data/threads \
    THREADGRAPH_TOKENS_FILE=/data/tokens.json \
    HF_HOME=/data/models
USER threadgraph
WORKDIR /data
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/ready')"]
ENTRYPOINT ["threadgraph"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8765"]
