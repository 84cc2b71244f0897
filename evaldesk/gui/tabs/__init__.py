"""The tabs below the histogram."""
