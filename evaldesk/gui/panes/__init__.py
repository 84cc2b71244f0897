"""The histogram, the matrix and the metrics, and the panes that tabs are built from."""
