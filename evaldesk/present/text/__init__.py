"""Names, numbers and sentences."""
