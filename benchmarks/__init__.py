"""Speed, measured outside the tests. Each module runs as `python -m benchmarks.NAME`."""
