# From the top of the checkout: docker build -f deploy/Dockerfile -t morval .
# The Debian release decides PostgreSQL's major version, so changing it needs the upgrade in docs/hosting.md.
FROM python:3.12-slim-bookworm

RUN mkdir -p /etc/postgresql-common/createcluster.d \
    && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.d/morval.conf \
    && apt-get update \
    && apt-get install -y --no-install-recommends postgresql-15 tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 990 --home-dir /var/lib/morval morval \
    && install -d -o morval -m 0700 /var/lib/morval

RUN --mount=target=/source pip install --no-cache-dir /source

USER morval
ENV MORVAL_DATA_DIR=/var/lib/morval
VOLUME /var/lib/morval
EXPOSE 8000
HEALTHCHECK --start-period=1m CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health/')"]
# tini reaps a killed PostgreSQL, which until then would seem alive and stop another from starting.
ENTRYPOINT ["tini", "--", "morval"]
CMD ["serve", "--host", "0.0.0.0"]
