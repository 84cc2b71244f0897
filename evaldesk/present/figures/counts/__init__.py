"""The figures that need only the four counts."""
