"""Benchmarks: `make bench`, `make bench-quick` and `make bench-wide`. docs/performance.md has the method."""
