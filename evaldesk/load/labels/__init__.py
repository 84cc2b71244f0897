"""Multi-label output: a truth and an output for each label, in columns or as lists in a cell."""
