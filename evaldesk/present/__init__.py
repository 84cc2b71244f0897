"""What to show, as plain data in the language in use: tables, figure descriptions and sentences."""
