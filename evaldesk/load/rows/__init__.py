"""All columns of a table, for showing, searching and grouping its rows."""
