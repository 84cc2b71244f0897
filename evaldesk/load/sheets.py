"""Which sheet of a workbook holds the table."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from evaldesk.errors import Doubt, InputError
from evaldesk.load.formats.text.own_exports import is_own_matrix
from evaldesk.load.formats.workbook import Workbook
from evaldesk.load.loaded import Notice
from evaldesk.load.matrices.matrix import saved_matrix
from evaldesk.load.roles.choice import choose
from evaldesk.load.roles.columns.survey import Survey
from evaldesk.load.roles.given import resolved
from evaldesk.load.source import Reading
from evaldesk.load.tables.join import JoinedTable
from evaldesk.load.tables.table import Table, empty
from evaldesk.messages import msg, quoted


def sheet_to_judge(book: Workbook, reading: Reading, ask_by: str | None) -> tuple[str, Table]:
    """Where several would do, a question names the option `ask_by`. Without one, the first is taken."""
    tables = _likely_sheets(book, reading.sheet, reading.decimal, lambda sheet: _is_usable(sheet, reading))
    if ask_by and len(tables) > 1:
        raise _several_sheets(book.name, tuple(tables), ask_by)
    return next(iter(tables.items()))


def joined_to_sheet(first: Table, book: Workbook, reading: Reading, ask: bool) -> tuple[str, Table]:
    """`first` beside the sheet that gives it something to judge."""

    def completes(sheet: Table) -> bool:
        try:
            return _is_usable(JoinedTable(first, sheet, reading.on), reading)
        except InputError:
            return False

    tables = _likely_sheets(book, reading.join_sheet, reading.decimal_for_other_files, completes)
    # A saved workspace must open unasked, and a sheet that only adds columns is not worth a question.
    if ask and len(tables) > 1 and not reading.settled and not _is_usable(first, reading):
        raise _several_sheets(book.name, tuple(tables), "join_sheet")
    sheet = _fullest(tables)
    joined = JoinedTable(first, tables[sheet], reading.on)
    if others := [other for other in tables if other != sheet]:
        message = msg(
            "The sheet “{sheet}” of “{name}” was joined, and {others} would fit too. "
            "Choose with --join-sheet, or under Import options in the window.",
            sheet=sheet,
            name=book.name,
            others=quoted(others, 5),
        )
        joined.notices += (Notice("sheet_guessed", message),)
    return sheet, joined


def _likely_sheets(
    book: Workbook, wanted: str | None, decimal: str | None, fits: Callable[[Table], bool]
) -> dict[str, Table]:
    """The sheet that was asked for; else those that fit; else the fullest."""
    if wanted is not None or len(book.sheets) == 1:
        sheet = book.sheets[0] if wanted is None else _find(book, wanted)
        return {sheet: book.table(sheet, decimal)}
    tables, faults = {}, []
    for sheet in book.sheets:
        try:
            tables[sheet] = book.table(sheet, decimal)
        except InputError as error:
            faults.append(error)
    if not tables:
        raise faults[0] if faults else empty(book.name)
    own = {sheet: table for sheet, table in tables.items() if is_own_matrix(table)}
    if len(own) == 1 and {"Metrics", "指標"} & tables.keys():
        return own  # a report's workbook, whose other sheets all follow from this one
    fullest = _fullest(tables)
    return {sheet: table for sheet, table in tables.items() if fits(table)} or {fullest: tables[fullest]}


def _fullest(tables: Mapping[str, Table]) -> str:
    def cells(sheet: str) -> int:
        try:
            return tables[sheet].sample.height * tables[sheet].sample.width
        except InputError:  # a header, and no rows
            return 0

    return max(tables, key=cells)


def _several_sheets(name: str, sheets: tuple[str, ...], option: str) -> Doubt:
    fault = msg("In “{name}”, the sheets {sheets} each hold a table.", name=name, sheets=quoted(sheets))
    return Doubt(
        msg("{fault} Choose one with --{option}.", fault=fault, option=option.replace("_", "-")),
        msg("{fault} Which should be used?", fault=fault),
        option,
        sheets,
    )


def _find(book: Workbook, wanted: str) -> str:
    alike = [sheet for sheet in book.sheets if sheet.strip().casefold() == wanted.strip().casefold()]
    numbered = [sheet for number, sheet in enumerate(book.sheets, 1) if str(number) == wanted]
    if alike or numbered:
        return wanted if wanted in alike else (alike or numbered)[0]
    raise InputError(
        msg(
            "“{name}” has no sheet “{wanted}”. Its sheets are {sheets}.",
            name=book.name,
            wanted=wanted,
            sheets=quoted(book.sheets),
        )
    )


def _is_usable(table: Table, reading: Reading) -> bool:
    with suppress(InputError):
        if reading.truth is None and saved_matrix(table, reading):
            return True
    try:
        survey = Survey(table, reading.ignore)
        obstacle = choose(survey, resolved(survey, reading)).obstacle
    except InputError:
        return False
    if isinstance(obstacle, Doubt):
        return len(obstacle.candidates) > 1 and obstacle.option != "join"
    return obstacle is None and table.sample.height > 2
