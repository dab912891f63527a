# The `clickstream` command, for the Dagster and Superset services of docker-compose.yml.
FROM python:3.11.13-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/clickstream \
    && /opt/clickstream/bin/pip install --no-cache-dir --constraint /source/requirements.lock /source

FROM python:3.11.13-slim-bookworm
COPY --from=build /opt/clickstream /opt/clickstream
RUN useradd --create-home --uid 1000 clickstream && install -d -o clickstream /data
USER clickstream
WORKDIR /data
ENV PATH=/opt/clickstream/bin:$PATH CLICKSTREAM_HOME=/data
