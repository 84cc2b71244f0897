"""Which text a spreadsheet would run as a formula. An apostrophe before such text keeps it text.

The patterns are plain strings, since polars applies them too, to whole columns.
"""

import re

FORMULA = r"^\s*[=+\-@]|^[\t\r]"
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"  # may start with a sign, and is harmless


def defused(value: object) -> object:
    if isinstance(value, str) and re.match(FORMULA, value) and not re.fullmatch(NUMBER, value, re.ASCII):
        return f"'{value}"
    return value
