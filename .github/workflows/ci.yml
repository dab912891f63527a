name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  make:
    name: make ${{ matrix.target }} (Python ${{ matrix.python }})
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target:
          - lint
          - test
          - test-slow
          - test-resilience
          - test-upgrade
          - test-package
          - test-dagster
          - test-kafka
          - test-cluster
          - test-monitoring
          - test-wheel
          - test-course
          - test-dashboard
        python: ["3.11"]
        include:
          - {target: test, python: "3.10"}
          - {target: test, python: "3.13"}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # test-upgrade runs the code of an earlier commit.
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.lock
      - if: matrix.target == 'test-kafka' || matrix.target == 'test-cluster'
        run: sudo apt-get update && sudo apt-get install --yes kcat maven zookeeper
      - if: matrix.target == 'test-monitoring'
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends prometheus
      - run: make ${{ matrix.target }}

  dbt:
    name: dbt on the embedded engine
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - run: make install && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
      - name: Start the engine and play three days
        run: |
          clickstream up > engine.log 2>&1 &
          curl --silent --retry 30 --retry-delay 1 --retry-connrefused http://127.0.0.1:8123/ping
          clickstream generate --day 0 --days 3
      - run: dbt build
      - run: dbt test
      - run: clickstream docs --out site
      - uses: actions/upload-artifact@v4
        with:
          name: docs-site
          path: site

  compose:
    name: Integration tests on the Compose servers
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - name: Choose passwords
        run: |
          echo "CLICKHOUSE_PASSWORD=$(openssl rand -hex 16)" > .env
          echo "CLICKHOUSE_READER_PASSWORD=$(openssl rand -hex 16)" >> .env
      - run: docker compose --profile cluster up --wait
      - run: make test-compose
      - if: failure()
        run: docker compose --profile cluster logs
