"""A desk for judging a classifier."""
