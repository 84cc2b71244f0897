"""Run by hand: `python -m tests.benchmarks --help`."""
