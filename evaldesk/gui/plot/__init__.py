"""A figure's description, drawn live."""
