# Builds and tests every model on the embedded engine, over three generated days. It needs no secrets.
name: dbt

on:
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install --requirement requirements.txt
      - run: clickstream generate --day 0 --days 2 --via direct
      - run: clickstream build
      - name: One more day, as an increment
        run: clickstream next-day
      - run: clickstream docs --out site
      - uses: actions/upload-artifact@v4
        with:
          name: docs-site
          path: site
