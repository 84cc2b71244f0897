"""The columns of multi-label output, to `Predictions`. A label is judged on the rows with its truth and output."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from evaldesk import progress
from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.data.confusion import MAX_CLASSES
from evaldesk.core.data.labels import find_class, label_key, natural_order, tidy_label
from evaldesk.core.data.predictions import Label, Outputs, Predictions, Score
from evaldesk.errors import Doubt, InputError
from evaldesk.load import vocabulary, words
from evaldesk.load.labels.finding import split_entry
from evaldesk.load.labels.lists import Listed, listed_labels
from evaldesk.load.loaded import Notice
from evaldesk.load.predictions.convert import Converted
from evaldesk.load.predictions.sampling import sampling_of
from evaldesk.load.predictions.scores import kind_of
from evaldesk.load.predictions.skipping import Omissions
from evaldesk.load.roles.columns.class_columns import classes_by_name
from evaldesk.load.roles.columns.survey import Column
from evaldesk.load.roles.given import class_entries
from evaldesk.load.source import Reading
from evaldesk.load.tables.labels import MISSING, ignored_keys, read_labels
from evaldesk.load.tables.table import Table, distinct_names
from evaldesk.messages import first_few, msg, quoted

_HAS, _LACKS = 0, 1


class _Raw(NamedTuple):
    """A label on all rows of the table. Codes may be MISSING, and scores NaN."""

    name: str
    truth: Ints
    output: Score | Ints

    @property
    def judged(self) -> Mask:
        has_output = ~np.isnan(self.output.values) if isinstance(self.output, Score) else self.output != MISSING
        return np.asarray(has_output & (self.truth != MISSING))

    def on(self, rows: Ints | slice) -> Label:
        judged = self.judged[rows]
        if isinstance(self.output, Score):
            outputs = Outputs(score=replace(self.output, values=self.output.values[rows]))
        else:
            outputs = Outputs(predicted=self.output[rows])
        return Label(self.name, self.truth[rows], replace(outputs, judged=None if judged.all() else judged))


def label_columns(table: Table, reading: Reading) -> list[str]:
    named = [name for entry in reading.labels for name in split_entry(table, entry) if name]
    return list(dict.fromkeys([*named, *(name for _, name in class_entries(table, reading.class_scores))]))


def convert_labels(table: Table, reading: Reading, numbers: Sequence[str]) -> Converted:
    """`numbers` are the columns that hold scores."""
    wanted = dict.fromkeys([*label_columns(table, reading), *filter(None, reading.sampling_columns)])
    columns = table.read(list(wanted), numbers).to_dict()
    counts = columns[reading.count] if reading.count else None
    omissions = Omissions(table, reading.skip_unreadable, counts)
    for unusable in table.unusable():
        omissions.drop(*unusable)
    read = _from_lists if len(reading.labels) == 1 else _from_columns
    raw = list(read(table, columns, reading, omissions))
    if not 2 <= len(raw) <= MAX_CLASSES:
        facts = {"name": table.name, "count": len(raw), "limit": MAX_CLASSES}
        raise InputError(msg("Multi-label output has from 2 to {limit:,} labels, and “{name}” has {count:,}.", **facts))
    told = list(_unused_told(table, columns, reading))
    if not reading.ignore and _are_ticks([each.truth for each in raw]):
        raw = [each._replace(truth=_blank_as_no(each.truth)) for each in raw]
        told.append(Notice("blank_as_no", msg("No label's truth ever says no, so an empty cell was read as no.")))
    answers = [each.output for each in raw if not isinstance(each.output, Score)]
    if len(answers) == len(raw) and _are_ticks(answers):
        raw = [each._replace(output=_blank_as_no(own)) for each, own in zip(raw, answers, strict=True)]
    omissions.drop(
        ~np.any([each.judged for each in raw], axis=0), "no_truth", msg("no label with a truth and an output")
    )
    cases = None if counts is None else omissions.counts(counts)
    kept = omissions.kept(cases)
    rows = slice(None) if kept is None else kept
    sampling, notices = sampling_of(table, columns, reading, None if cases is None else cases[rows], kept)
    labels = tuple(each.on(rows) for each in raw)
    has_any = np.any([each.truth == _HAS for each in labels], axis=0)
    data = Predictions(("present", "absent"), (~has_any).astype(np.int8), sampling=sampling, rows=kept, labels=labels)
    told += [*_gaps_told(labels), *notices]
    return Converted(data, None, False, reading, tuple(omissions.skipped), tuple(told), {}, ())


def _are_ticks(columns: Sequence[Ints]) -> bool:
    """In a spreadsheet, people mark the rows that have a label and leave the rest empty."""
    return all((codes != _LACKS).all() for codes in columns) and any((codes == MISSING).any() for codes in columns)


def _blank_as_no(codes: Ints) -> Ints:
    return np.where(codes == MISSING, _LACKS, codes).astype(np.int8)


def _unused_told(table: Table, columns: Mapping[str, pl.Series], reading: Reading) -> Iterator[Notice]:
    truths = [columns[split_entry(table, entry)[0]] for entry in reading.labels] if len(reading.labels) > 1 else []
    if reading.ignore and not any(ignored_keys(read_labels(table, each).names, reading.ignore) for each in truths):
        message = msg("--ignore had no effect: it is for a value in the labels' columns. Choose labels with --labels.")
        yield Notice("option_unused", message)


def _gaps_told(labels: Sequence[Label]) -> Iterator[Notice]:
    gaps = {each.name: int((~each.outputs.judged).sum()) for each in labels if each.outputs.judged is not None}
    if gaps:
        listed = first_few((f"{name} ({count:,})" for name, count in gaps.items()), 5)
        message = msg(
            "Some rows lack the truth or the output of a label, and are left out for it: {gaps}.", gaps=listed
        )
        yield Notice("label_gaps", message)


def _from_columns(
    table: Table, columns: Mapping[str, pl.Series], reading: Reading, omissions: Omissions
) -> Iterator[_Raw]:
    pairs = [split_entry(table, entry) for entry in reading.labels]
    for name, (truth, output) in zip(distinct_names(table.own_name(truth) for truth, _ in pairs), pairs, strict=True):
        progress.report(msg("Checking the rows of “{name}”…", name=table.name))
        yield _Raw(
            name, _codes(table, columns[truth], reading.ignore), _output(table, columns[output or ""], omissions)
        )


def _codes(table: Table, column: pl.Series, ignore: Sequence[str] = ()) -> Ints:
    labels = read_labels(table, column)
    keys = labels.names.keys() - ignored_keys(labels.names, ignore) - (vocabulary.MISSING - {"-"})
    signs = {key: words.polarity(key) for key in keys}
    if not all(signs.values()) or {"0", "-1"} <= keys:
        raise InputError(
            msg(
                "In “{name}”, a label's column must say yes or no, and “{column}” holds {values}. "
                "Leave out a value that means “unknown” with --ignore.",
                name=table.name,
                column=column.name,
                values=quoted(natural_order(labels.names[key] for key in keys), 5),
            )
        )
    return labels.codes({key: _HAS if sign > 0 else _LACKS for key, sign in signs.items()}).astype(np.int8)


def _output(table: Table, column: pl.Series, omissions: Omissions) -> Score | Ints:
    """A column of 0 and 1 alone holds answers, unless its name says that they are scores."""
    looks = Column(column.head(1000), table.decimal_of(column.name))
    if not looks.numeric and looks.labels and all(map(words.polarity, looks.labels)):
        return _codes(table, column)
    values = omissions.numbers(column, needed=False)
    if values.ndim > 1:
        raise InputError(
            msg("The column “{column}” holds lists of scores. Give it as the class scores.", column=column.name)
        )
    return _score_or_answers(column.name, values)


def _score_or_answers(name: str, values: Floats) -> Score | Ints:
    gaps = np.isnan(values)
    if words.says_score(name) or not (gaps | (values == 0) | (values == 1)).all():
        return Score(name, values, kind_of(name, values))
    return np.where(gaps, MISSING, values == 0).astype(np.int8)


def _from_lists(
    table: Table, columns: Mapping[str, pl.Series], reading: Reading, omissions: Omissions
) -> Iterator[_Raw]:
    truth_column, output_column = split_entry(table, reading.labels[0])
    truth = _named(listed_labels(table, columns[truth_column]), reading.classes)
    outputs: dict[str, Score | Ints]
    if output_column is None:
        outputs = _score_columns(table, columns, reading, truth, omissions)
    elif Column(columns[output_column].head(1000)).fractional:
        outputs = _listed_scores(table, columns[output_column], reading.classes, truth, omissions)
    else:
        said = _named(listed_labels(table, columns[output_column]), reading.classes)
        if not {*map(label_key, said.has)} & {*map(label_key, truth.has)}:
            facts = {"name": table.name, "truth": truth_column, "output": output_column}
            raise InputError(msg("In “{name}”, “{truth}” and “{output}” have no label in common.", **facts))
        names = {label_key(name): name for name in (*said.has, *truth.has)}.values()
        outputs = dict(zip(names, _codes_in(said, list(names)), strict=True))
    if unscored := [name for name in truth.has if find_class(list(outputs), name) is None]:
        raise InputError(
            msg("In “{name}”, these labels have no score: {labels}.", name=table.name, labels=quoted(unscored, 5))
        )
    in_order = list(reading.classes) if {*reading.classes} == outputs.keys() else natural_order(outputs)
    for name, codes in zip(in_order, _codes_in(truth, in_order), strict=True):
        yield _Raw(name, codes, outputs[name])


def _named(listed: Listed, classes: Sequence[str]) -> Listed:
    """Where the labels are positions, `classes` are their names."""
    is_position = [name.isdecimal() and int(name) < len(classes) for name in listed.has]
    if listed.by_position and classes and len(classes) != len(listed.has):
        facts = {"given": len(classes), "found": len(listed.has)}
        raise InputError(msg("{given} labels were named, and the lists have {found}.", **facts))
    if not all(is_position) or all(name in classes for name in listed.has):
        return listed
    return replace(listed, has={classes[int(name)]: rows for name, rows in listed.has.items()})


def _codes_in(listed: Listed, names: Sequence[str]) -> list[Ints]:
    has = {label_key(name): rows for name, rows in listed.has.items()}
    never = np.zeros(len(listed.known), dtype=bool)
    return [np.where(listed.known, ~has.get(label_key(name), never), MISSING).astype(np.int8) for name in names]


def _score_columns(
    table: Table, columns: Mapping[str, pl.Series], reading: Reading, truth: Listed, omissions: Omissions
) -> dict[str, Score | Ints]:
    entries = class_entries(table, reading.class_scores)
    by_name = classes_by_name([column for _, column in entries], list(truth.has)) or [column for _, column in entries]
    named = zip(entries, by_name, strict=True)
    return {tidy_label(label or guess): _output(table, columns[column], omissions) for (label, column), guess in named}


def _listed_scores(
    table: Table, column: pl.Series, classes: Sequence[str], truth: Listed, omissions: Omissions
) -> dict[str, Score | Ints]:
    values = omissions.numbers(column, needed=False)
    width = values.shape[1] if values.ndim == 2 else 0
    names = list(classes) or [str(place) for place in range(width)]
    if len(names) != width or not {*map(label_key, truth.has)} <= {*map(label_key, names)}:
        fault = msg(
            "In “{name}”, nothing tells which score in “{column}” is which label's.",
            name=table.name,
            column=column.name,
        )
        way_out = msg("{fault} List the labels in the order of the scores with --classes.", fault=fault)
        raise Doubt(way_out, fault, "class_scores", (column.name,))
    kind = kind_of(column.name, values)
    return {
        name: Score(f"{column.name}[{place}]", np.ascontiguousarray(values[:, place]), kind)
        for place, name in enumerate(names)
    }
