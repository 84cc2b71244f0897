"""A table's description as text, LaTeX or a workbook, and long tables of numbers."""
