"""How a compared file is read: with the first file's roles where they fit, and with its truth where it has none."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from evaldesk.errors import Doubt, InputError
from evaldesk.load.loaded import Loaded, Notice, Preview
from evaldesk.load.models.pairing import possible_keys
from evaldesk.load.models.rivals import ONE_LABEL_AT_A_TIME, named_alike
from evaldesk.load.reader import preview
from evaldesk.load.source import ModelColumns, OtherFile, Reading, Source
from evaldesk.load.tables.join import file_stem, key_names, namesake
from evaldesk.load.tables.numbers import cell_number
from evaldesk.messages import msg

Read = Callable[[Source, Reading], Loaded]


class FirstFile(NamedTuple):
    source: Source
    loaded: Loaded
    key: str | None  # that the user named for pairing the rows


def read_beside(file: OtherFile, first: FirstFile, read: Read) -> Loaded:
    """By the first reading that fits. If none does, it is refused as it would be alone."""
    refusals: list[InputError] = []
    doubtful = []
    for reading in dict.fromkeys(_readings(file, first)):
        try:
            loaded = read(file.source, reading)
            _refuse_unfit(loaded, file, first)
        except InputError as error:
            is_of_named_key = first.key is not None and reading.join == first.source
            refusals.insert(0 if is_of_named_key else len(refusals), error)
            continue
        if not _is_doubtful(loaded, first.loaded):
            return _told_of_order(loaded, first.source)
        doubtful.append(loaded)
    if doubtful:
        return _told_of_order(doubtful[0], first.source)
    if isinstance(refusals[0], Doubt):
        message = msg(
            "{fault} For a compared file, name its columns as in --versus “file={name};truth=COL;score=COL”.",
            fault=refusals[0].message,
            name=file.source.name,
        )
        raise Doubt(message, refusals[0].question, "versus", (file.source.name,))
    raise refusals[0]


def _readings(file: OtherFile, first: FirstFile) -> Iterator[Reading]:
    used, own = first.loaded.reading, file.reading
    alone = own if own.settled else used.without_roles().for_another_file().of_model(own.model)
    alone = replace(alone, truth=own.truth, ignore=used.ignore, no_answer=used.no_answer)
    seen = preview(file.source, alone)
    count, weight, cluster = (name if name in seen.columns else None for name in used.sampling_columns)
    alone = replace(alone, count=own.count or count, weight=weight, cluster=cluster)
    if own.settled or _has_own_layout(seen.reading, first.loaded):
        yield alone
        return
    alike = alone if own.has_outputs() else alone.of_model(_outputs_as_first(seen, first.loaded))
    if own.truth:
        yield alike
    else:
        yield from _with_a_truth(alike, seen, first)
    yield alone


def _outputs_of(reading: Reading) -> set[str]:
    of_classes = (entry.rpartition("=")[2] for entry in reading.class_scores)
    return set(filter(None, (*reading.scores[:1], *of_classes, reading.predicted, reading.confidence)))


def _has_own_layout(guessed: Reading, first: Loaded) -> bool:
    """A name may be the truth in one file and the answer in another, as `label` is beside `gold`."""
    outputs = _outputs_of(guessed)
    has_other_meaning = first.reading.truth in outputs or guessed.truth in _outputs_of(first.reading)
    return has_other_meaning and guessed.truth is not None and not {guessed.truth, *outputs} <= {*first.columns}


def _outputs_as_first(seen: Preview, first: Loaded) -> ModelColumns:
    """Under the first's names; or, as in a competition's submission, scores under the name of its truth."""
    used = first.reading
    if _outputs_of(used) <= {*seen.columns}:
        return used.model
    name = (used.truth or "").removeprefix(f"{file_stem(used.join.name)}." if used.join else "")
    cells = (row[seen.columns.index(name)] for row in seen.rows if name in seen.columns)
    are_scores = any((cell_number(cell, seen.reading.decimal or ".") or 0) % 1 for cell in cells)
    return ModelColumns(scores=(name,)) if are_scores else ModelColumns()


def _with_a_truth(alike: Reading, seen: Preview, first: FirstFile) -> Iterator[Reading]:
    used = first.loaded.reading
    outputs = _outputs_of(alike)
    if used.truth in seen.columns and used.truth not in outputs:
        yield replace(alike, truth=used.truth)
        return
    if used.join and (used.on is None or namesake(key_names(used.on, seen.columns)[0], seen.columns)):
        yield replace(alike, join=used.join, on=used.on, join_sheet=used.join_sheet, truth=used.truth)
    yield alike
    if used.truth and used.truth in first.loaded.columns and not used.join:
        truth = f"{file_stem(first.source.name)}.{used.truth}" if used.truth in seen.columns else used.truth
        for on in _keys_for_joining([name for name in seen.columns if name not in outputs], first):
            yield replace(alike, join=first.source, on=on, join_sheet=used.sheet, truth=truth)


def _keys_for_joining(columns: list[str], first: FirstFile) -> list[str | None]:
    """Without a truth nothing would show a wrong order, so that is trusted only where there is no key at all."""
    pairs = [key_names(first.key, first.loaded.columns)] if first.key else possible_keys(first.loaded, columns)
    return [own if namesake(own, [its_name]) else f"{its_name}={own}" for own, its_name in pairs] or [None]


def _refuse_unfit(loaded: Loaded, file: OtherFile, first: FirstFile) -> None:
    if loaded.label_names:
        raise InputError(ONE_LABEL_AT_A_TIME)
    reading = loaded.reading
    if reading.join != first.source:
        return
    # The first file is there for its truth, and its outputs must not be taken again.
    own = preview(file.source, reading.without_roles().joined_to(None)).columns
    has_own_outputs = {*reading.scores, *loaded.class_columns, reading.predicted} <= {*own, None}
    # Under another name, an ID may merely count the rows, and so meet most of the first's by chance.
    is_guess = first.key is None and len(set(key_names(reading.on or "", own))) > 1
    if not has_own_outputs or (is_guess and any(each.code == "unmatched" for each in loaded.skipped)):
        raise InputError(msg("“{name}” has an output for none of the rows that are judged.", name=file.source.name))


def _is_doubtful(loaded: Loaded, first: Loaded) -> bool:
    """A feature may pass for a truth that is missing, and a score for a confidence."""
    has_odd_truth = "truth" in loaded.unsupported and not {*named_alike(first, loaded)} <= {*first.data.classes}
    own_codes, first_codes = ({notice.code for notice in each.notices} for each in (loaded, first))
    return has_odd_truth or "confidence_not_probability" in own_codes - first_codes


def _told_of_order(loaded: Loaded, first_source: Source) -> Loaded:
    if loaded.reading.join != first_source or loaded.reading.on is not None:
        return loaded
    message = msg(
        "Its file has neither a truth nor a key, so its rows are taken to be in the order of “{name}”.",
        name=first_source.name,
    )
    return replace(loaded, notices=(*loaded.notices, Notice("order_assumed", message)))
