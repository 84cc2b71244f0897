"""evaldesk's own reports and tables. Each opens as its matrix, and nothing else in it is taken for data."""

import csv
import io
import json
import re

from evaldesk.errors import InputError
from evaldesk.load.formats.content import parsing
from evaldesk.load.formats.text.encoding import DecodedText
from evaldesk.load.matrices.axes import CORNERS, OF_A_SAMPLE, POSITIVE_FIRST, SAMPLE_MARK, MatrixSide
from evaldesk.load.tables.cell_table import SheetTable
from evaldesk.load.tables.table import Table, TextRows
from evaldesk.messages import msg

_AXIS = "(?:Actual|Predicted|実際|予測)"
_CORNER = re.compile(rf"{_AXIS} \\ {_AXIS}")
_JSON_REPORT = re.compile(r'\{\s*"rows":\s*\{\s*"used":[^}]*\},\s*"classes":')
_JSON_OF_A_SAMPLE = re.compile(r'"basis":\s*\[[^\]]*"(weighted|clustered)"')
_JSON_TABLE = re.compile(r'\{\s*"title":.*?"basis":.*?"notes":.*?"columns":', re.DOTALL)
_MARKDOWN = re.compile(rf"^\| {_AXIS} \\\\ {_AXIS} \|.*(?:\n\|.*)*", re.MULTILINE)
_CSV_METRICS = re.compile(r'\n[,;\t"]*\n"?(?:Metric|指標)"?([,;\t])"?(?:Value|値)')  # also as Excel saves it again
_FOR_READERS = re.compile(r"\A% Needs \\usepackage\{booktabs\}|\n\n(?:Metrics|指標)\n  (?:Metric|指標)  ")


def own_export(text: DecodedText) -> Table | None:
    """None for any other file, and for a lone matrix as CSV, which is read as anyone's is."""
    name, head = text.content.name, text.read(2**14)
    if _JSON_REPORT.match(head):
        with parsing(name):
            grid = _of_report(json.loads(text.read()))
    elif _JSON_TABLE.match(head):
        with parsing(name):
            table = json.loads(text.read())
            grid = [["" if cell is None else str(cell) for cell in row] for row in (table["columns"], *table["rows"])]
    elif _MARKDOWN.search(head):
        grid = _of_markdown(text.read())
    elif _CORNER.match(head.removeprefix('"')) and (after := _CSV_METRICS.search(text.read())):
        grid = list(csv.reader(io.StringIO(after.string[: after.start()]), delimiter=after[1]))
    elif _FOR_READERS.search(head):
        raise InputError(msg("“{name}” is a report for reading. Export the matrix as CSV to open it again.", name=name))
    else:
        return None
    if grid and (OF_A_SAMPLE.search(head) or _JSON_OF_A_SAMPLE.search(head)):
        grid[0][0] = _CORNER.sub(rf"\g<0> {SAMPLE_MARK}", grid[0][0])
    return SheetTable.of(name, grid) if grid else None


def is_own_matrix(table: Table) -> bool:
    return bool(table.columns and _CORNER.match(table.columns[0]))


def _in_order(grid: TextRows) -> TextRows:
    """Of two classes and their totals, evaldesk writes the positive one first."""
    if len(grid) == 4:
        grid[0][0] += POSITIVE_FIRST
    return grid


def _of_report(report: dict[str, list[list[int]]]) -> TextRows:
    """With totals, so that a class called `Total` is not taken for them."""
    names = [*map(str, report["classes"]), "Total"]
    rows = [[*row, sum(row)] for row in report["matrix"]]
    rows.append([sum(column) for column in zip(*rows, strict=True)])
    body = ([name, *map(str, row)] for name, row in zip(names, rows, strict=True))
    return _in_order([[CORNERS[MatrixSide.ACTUAL], *names], *body])


def _of_markdown(text: str) -> TextRows:
    table = _MARKDOWN.search(text)
    lines = table[0].splitlines() if table else []
    cells = (re.findall(r" ((?:\\.|[^\\|])*) \|", line) for place, line in enumerate(lines) if place != 1)
    grid = [[re.sub(r"\\(.)", r"\1", cell) for cell in row] for row in cells]
    return _in_order(grid) if len(grid) > 1 and grid[0] else []
