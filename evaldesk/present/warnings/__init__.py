"""What the user should know before reading the numbers."""
