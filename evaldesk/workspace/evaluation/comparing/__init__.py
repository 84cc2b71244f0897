"""Several models: each one's evaluation, and what swapping the first for it would do."""
