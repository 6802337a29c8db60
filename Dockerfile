# Bitledger for a public server. compose.yaml puts it behind Caddy: see docs/server.md.
FROM python:3.11-slim

WORKDIR /source
COPY requirements/run.txt requirements/run.txt
RUN pip install --no-cache-dir --require-hashes --requirement requirements/run.txt
COPY . .
RUN pip install --no-cache-dir --no-deps --no-build-isolation . \
    && useradd --system --uid 10001 bitledger \
    && install --directory --owner bitledger --mode 700 /data

ENV BITLEDGER_HOME=/data
USER bitledger
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=10m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=20)"]
CMD ["bitledger", "serve", "--no-browser", "--host", "0.0.0.0", "--port", "8000"]
