"""A figure's description, drawn with matplotlib."""
