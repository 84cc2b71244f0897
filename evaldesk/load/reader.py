"""A source, and what the user has said about it, to predictions or a matrix."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from evaldesk import progress
from evaldesk.core.data.predictions import Predictions
from evaldesk.errors import InputError
from evaldesk.load import words
from evaldesk.load.formats.catalog import open_source
from evaldesk.load.formats.content import reading_from
from evaldesk.load.labels.convert import convert_labels, label_columns
from evaldesk.load.labels.finding import reading_of_labels, unpaired_notices
from evaldesk.load.loaded import Loaded, Model, Preview, Reasons, name_of_model
from evaldesk.load.matrices.matrix import saved_matrix
from evaldesk.load.models.rivals import ONE_LABEL_AT_A_TIME, partners_in_one_table, with_rival
from evaldesk.load.predictions.convert import Converted, convert
from evaldesk.load.predictions.scores import echoed_truth
from evaldesk.load.roles.choice import Choice, choose
from evaldesk.load.roles.columns.one_hot import with_one_hot_truth
from evaldesk.load.roles.columns.survey import Survey
from evaldesk.load.roles.given import class_entries, columns_taken, resolved
from evaldesk.load.roles.kinds import column_kinds
from evaldesk.load.roles.remarks import reasons_for
from evaldesk.load.roles.repeats import repeated_id
from evaldesk.load.rows.amounts import read_amounts
from evaldesk.load.rows.frame_rows import FrameRows, with_numbers
from evaldesk.load.rows.group_by import are_versions
from evaldesk.load.sheets import joined_to_sheet, sheet_to_judge
from evaldesk.load.source import Reading, Source
from evaldesk.load.tables.join import JoinedTable
from evaldesk.load.tables.labels import SeveralLabels
from evaldesk.load.tables.table import Table, distinct_names
from evaldesk.messages import msg

PREVIEW_ROWS = 50


@dataclass(frozen=True)
class _Opened:
    table: Table
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


def load(source: Source, reading: Reading, sheet_option: str = "sheet") -> Loaded:
    """`sheet_option` is the option that a question about the sheet should name."""
    with reading_from(source.name):
        progress.report(msg("Opening “{name}”…", name=source.name))
        opened = _open(source, reading, ask_by=sheet_option)
        with _minding_encoding(opened.table):
            table, reading = _joined(opened.table, reading, ask=True)
            loaded = _as_matrix(table, reading) or _as_rows(table, reading, source)
        return replace(loaded, reading=replace(_with_dialect(loaded.reading, opened), settled=True))


def preview(source: Source, reading: Reading) -> Preview:
    with reading_from(source.name):
        opened = _open(source, reading, ask_by=None)
        table = opened.table
        reasons: tuple[Reasons, ...] = ()
        with suppress(InputError):
            table, reading = _joined(table, reading, ask=False)
        with suppress(InputError):
            if matrix := _as_matrix(table, reading):
                reading = matrix.reading
            else:
                table, reading = with_one_hot_truth(table, reading)
                survey = Survey(table, reading.ignore)
                reading = resolved(survey, reading)
                reading = reading_of_labels(survey, reading) or choose(survey, reading).reading
                reasons = reasons_for(survey, reading)
        rows = table.sample.head(PREVIEW_ROWS).rows()
        cells = tuple(tuple("" if cell is None else str(cell) for cell in row) for row in rows)
        return Preview(table.columns, cells, opened.sheets, _with_dialect(reading, opened), reasons)


def detected_dialect(source: Source, reading: Reading) -> Reading:
    """The reading, with the encoding, separator and decimal mark that it leaves open, if they can be detected."""
    with suppress(InputError), reading_from(source.name):
        return _with_dialect(reading, _open(source, reading, ask_by=None))
    return reading


@contextmanager
def _minding_encoding(table: Table) -> Iterator[None]:
    """Garbled names may be why a file is refused, so the refusal says which encoding was guessed."""
    try:
        yield
    except InputError as error:
        for notice in table.notices:
            if notice.code == "encoding_guessed":
                error.message = msg("{fault} {remark}", fault=error.message, remark=notice.message)
        raise


def _open(source: Source, reading: Reading, ask_by: str | None) -> _Opened:
    found = open_source(source, reading)
    if isinstance(found, Table):
        return _Opened(found)
    sheet, table = sheet_to_judge(found, reading, ask_by)
    return _Opened(table, sheet, found.sheets)


def _joined(table: Table, reading: Reading, ask: bool) -> tuple[Table, Reading]:
    """The reading comes back with the sheet that was joined, if one was."""
    if reading.join is None:
        if reading.on is not None and not reading.settled:
            raise InputError(msg("A key to match by needs a second file to join."))
        return table, replace(reading, join_sheet=None)
    with reading_from(reading.join.name):
        progress.report(msg("Opening “{name}”…", name=reading.join.name))
        alike = replace(reading.without_roles(), encoding=table.encoding).for_another_file()
        other = open_source(reading.join, replace(alike, on=reading.on))
        if isinstance(other, Table):
            return JoinedTable(table, other, reading.on), replace(reading, join_sheet=None)
        sheet, joined = joined_to_sheet(table, other, reading, ask)
        return joined, replace(reading, join_sheet=sheet)


def _with_dialect(reading: Reading, opened: _Opened) -> Reading:
    table = opened.table
    decimal = table.decimal if table.separator else reading.decimal
    return replace(reading, sheet=opened.sheet, encoding=table.encoding, separator=table.separator, decimal=decimal)


def _as_matrix(table: Table, reading: Reading) -> Loaded | None:
    """What is said of rows and of scores goes unused."""
    of_matrix = replace(reading, skip_unreadable=False, ignore=(), classes=())
    return None if reading.names_roles() else saved_matrix(table, of_matrix)


def _as_rows(table: Table, reading: Reading, source: Source) -> Loaded:
    """Columns that the sample shows as one class a row may turn out to give some rows several."""
    with_truth, with_its_name = with_one_hot_truth(table, reading)
    try:
        return _as_predictions(with_truth, with_its_name, source)
    except SeveralLabels:
        if with_truth is table or reading_of_labels(Survey(table, reading.ignore), reading) is None:
            raise
    return _as_predictions(table, reading, source)


def _as_predictions(table: Table, reading: Reading, source: Source) -> Loaded:
    survey = Survey(table, reading.ignore)
    given = resolved(survey, reading)
    if of_labels := reading_of_labels(survey, given):
        if given.others or (len(given.scores) > 1 and not of_labels.class_scores):
            raise InputError(ONE_LABEL_AT_A_TIME)
        columns = label_columns(table, of_labels)
        found = convert_labels(table, of_labels, numbers=[name for name in columns if survey[name].fractional])
        choice = Choice(of_labels, notices=unpaired_notices(survey, given, columns))
        return _loaded(survey, source, found, choice, tuple(columns))
    choice, frame = _chosen_and_read(survey, given)
    progress.report(msg("Checking the rows of “{name}”…", name=table.name))
    found = convert(table, frame, choice.reading)
    if given.truth is None and words.truth_rank(found.reading.truth or "") < 3:
        found = replace(found, notices=(*found.notices, *echoed_truth(found.predictions, found.reading)))
    loaded = _loaded(survey, source, found, choice, _class_columns(table, found.reading))
    return _with_models(loaded, table, frame)


def _class_columns(table: Table, reading: Reading) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for _, name in class_entries(table, reading.class_scores)))


def _loaded(survey: Survey, source: Source, found: Converted, choice: Choice, class_columns: tuple[str, ...]) -> Loaded:
    table, join = survey.table, found.reading.join
    return Loaded(
        found.predictions,
        found.positive,
        found.positive_guessed,
        found.reading,
        table.columns,
        choice.unsupported,
        (*found.skipped, *table.skipped),
        (*table.notices, *choice.notices, *found.notices),
        FrameRows(partial(_other_columns, table), partial(read_amounts, table), [source, *filter(None, [join])]),
        column_kinds(survey, found.reading, class_columns),
        class_columns,
        found.renamed,
        repeated_id(survey, found.reading, found.predictions.rows),
        found.ignored,
    )


def _with_models(loaded: Loaded, table: Table, frame: pl.DataFrame) -> Loaded:
    """Each further model is read as it would be alone, and then set on the first one's rows."""
    reading = loaded.reading
    names = [loaded.model_name, *reading.scores[1:]]
    as_used = []
    for model in reading.others:
        found = convert(table, frame, reading.of_model(replace(model, classes=model.classes or reading.classes)))
        names.append(name_of_model(model, _class_columns(table, found.reading)))
        assert isinstance(loaded.data, Predictions)
        partners = partners_in_one_table(loaded.data, found.predictions)
        loaded = with_rival(loaded, Loaded(found.predictions, found.positive), partners, names[-1])
        loaded = replace(
            loaded, notices=(*loaded.notices, *(each for each in found.notices if each not in loaded.notices))
        )
        as_used.append(found.reading.model)
    if len(names) < 2:
        return loaded
    first, *others = distinct_names(names)
    models = (Model(first), *(Model(name, rival) for rival, name in enumerate(others)))
    return replace(loaded, reading=replace(reading, others=tuple(as_used)), models=models)


def _chosen_and_read(survey: Survey, given: Reading) -> tuple[Choice, pl.DataFrame]:
    """The choice is made on a sample. Where that missed a class, the choice is made again, knowing all of them."""
    table = survey.table
    frame = pl.DataFrame()
    read = None
    while True:
        choice = choose(survey, given)
        if choice.obstacle:
            raise choice.obstacle
        if choice.reading != read:
            progress.report(msg("Reading “{name}”…", name=table.name))
            read, columns = choice.reading, columns_taken(table, choice.reading)
            labels = {read.truth, read.predicted, *(model.predicted for model in read.others)}
            frame = table.read(columns, set(columns) - labels - set(read.sampling_columns))
        if given.settled or not survey.learn(frame[name] for name in (read.truth, read.predicted) if name):
            return choice, frame


def _other_columns(table: Table, only: str | None) -> pl.DataFrame:
    names = table.columns if only is None else (table.find(only),)
    with reading_from(table.name):
        progress.report(msg("Reading “{name}”…", name=table.name))
        fractional = [column.name for column in Survey(table).without() if column.scalar and column.fractional]
        numeric = {name for name in set(fractional) & set(names) if not are_versions(table.sample[name])}
        return with_numbers(table.read(names, numeric), table.decimal_of)
