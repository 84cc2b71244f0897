"""The histogram of scores, and what takes its place where there are none."""
