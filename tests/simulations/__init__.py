"""Seeded simulations behind the figures in docs/metrics.md. Run each as `python -m tests.simulations.NAME`."""
