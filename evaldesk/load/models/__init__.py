"""Further models, from other columns or other files, set beside the first."""
