# `make install`, `make demo` and `make test` need only Python and make.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# The tests that need more than Python, or much time, carry a marker and have a target of their own.
UNMARKED := $(shell sed -n '/^markers = \[/,/^\]/s/^ *"\([a-z_]*\):.*/and not \1/p' pyproject.toml)

.PHONY: install demo test test-slow test-resilience test-package test-upgrade test-dagster test-large test-kafka test-cluster test-monitoring test-wheel test-compose test-course test-dashboard bench bench-quick bench-wide lint lint-deploy format lock

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/clickstream demo

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "$(wordlist 2,99,$(UNMARKED))"

# Needs `chromium` on the PATH.
test-dagster: install
	$(BIN)/pytest -m dagster

test-resilience: install
	$(BIN)/pytest --numprocesses 2 -m resilience

# Needs the git history: the code of the last release fills a home, and today's code opens it.
test-upgrade: install
	$(BIN)/pytest -m upgrade tests/upgrade

test-slow: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m slow

test-package: install
	$(BIN)/pytest -m package

# Needs 5 GB of disk.
test-large: install
	$(BIN)/pytest -m large

# Needs Java 17 and Maven, which fetches Apache Kafka; also kcat and openssl.
test-kafka: install
	$(BIN)/pytest -m kafka

# Needs Java and Debian's zookeeper package.
test-cluster: install
	$(BIN)/pytest -m cluster

# Needs `prometheus` and `promtool` on the PATH.
test-monitoring: install
	$(BIN)/pytest -m monitoring tests/monitoring

# Installs the project into clean environments.
test-wheel: install
	$(BIN)/pytest -m wheel

# Needs `docker compose --profile cluster up --wait`.
test-compose: install
	$(BIN)/pytest -m compose

# Needs Chromium. With ARGS=--rewrite-lessons, what each command prints replaces the output shown for it.
test-course: install
	$(BIN)/pytest --numprocesses 2 --maxschedchunk 1 -m course tests/course $(ARGS)

# Needs Chromium. Installs Superset.
test-dashboard: install
	$(BIN)/pytest -m dashboard

# docs/performance.md has the method. They need Java and Maven, as test-kafka does; `bench` also 20 GB of memory and 100 of disk.
bench: install
	$(BIN)/python -m benchmarks full $(ARGS)

bench-quick bench-wide: install
	$(BIN)/python -m benchmarks $(@:bench-%=%)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint --processes 2 models tests/dbt/*.sql

# Needs docker-compose and actionlint.
lint-deploy:
	CLICKHOUSE_PASSWORD=x CLICKHOUSE_READER_PASSWORD=x docker-compose --profile '*' config --quiet
	actionlint .github/workflows/*.yml starter/github/workflows/dbt.yml

format: install
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# Needs uv. Keeps the present pins; add ARGS=--upgrade to move them.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.10 --no-header --no-annotate \
		--quiet --output-file requirements.lock $(ARGS)
	uv pip compile dashboard/requirements.in --universal --python-version 3.10 --no-header --no-annotate \
		--quiet --output-file dashboard/requirements.lock $(ARGS)
