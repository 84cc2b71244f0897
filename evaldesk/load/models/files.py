"""Other files as further models: how each is read, and whether its rows are paired with the first's."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from evaldesk.core.data.predictions import Predictions
from evaldesk.errors import Doubt, InputError
from evaldesk.load import words
from evaldesk.load.loaded import Loaded, Model, columns_in_roles, with_amounts
from evaldesk.load.models.pairing import paired
from evaldesk.load.models.rivals import in_common_classes, with_rival
from evaldesk.load.predictions.renames import Renames, with_renames
from evaldesk.load.reader import preview
from evaldesk.load.source import Comparing, FileSource, OtherFile, Reading, Source
from evaldesk.load.tables.table import distinct_names
from evaldesk.messages import msg

Read = Callable[[Source, Reading], Loaded]


@dataclass(frozen=True)
class Together:
    """What holds for all the files."""

    source: Source  # the first
    comparing: Comparing
    renames: Renames
    amount_columns: tuple[str, ...]
    read: Read


def with_other_files(first: Loaded, together: Together) -> Loaded:
    comparing = together.comparing
    if first.label_names:
        raise InputError(msg("Models of many labels cannot be compared as a whole. Name one label with --truth."))
    as_read = first.as_read or first
    first_name, *names = _file_names([together.source, *(each.source for each in comparing.files)])
    models = [replace(each, name=f"{first_name}: {each.name}") for each in first.models] or [Model(first_name)]
    for file, name in zip(comparing.files, names, strict=True):
        own = _read(file, as_read, together)
        other = with_renames(own, together.renames)
        file_names = (together.source.name, file.source.name)
        found = None if comparing.unpaired else paired(first, other, comparing.key, file_names)
        if found:
            first = with_rival(first, other, found.partners, file.source.name)
            assert isinstance(first.data, Predictions)
            models.append(Model(name, len(first.data.rivals) - 1, other, found.how))
        else:
            _refuse_other_sampling(first, other, file.source.name)
            priced = with_amounts(other, together.amount_columns) if together.amount_columns else other
            first, _ = in_common_classes(first, other, file.source.name)
            models.append(Model(name, file=replace(priced, as_read=own)))
    # Only now are all the classes known.
    models = [_in_classes_of(first, each) if each.is_unpaired else each for each in models]
    return replace(first, models=tuple(models), as_read=as_read)


def _in_classes_of(first: Loaded, model: Model) -> Model:
    assert model.file
    return replace(model, file=in_common_classes(first, model.file, model.name)[1])


def _file_names(sources: Sequence[Source]) -> list[str]:
    """Without the suffix, and with the folder where only that tells them apart."""
    stems = [PurePath(source.name.removesuffix(".gz")).stem for source in sources]
    return distinct_names(
        f"{source.path.parent.name}/{stem}" if isinstance(source, FileSource) and stems.count(stem) > 1 else stem
        for source, stem in zip(sources, stems, strict=True)
    )


def _read(file: OtherFile, first: Loaded, together: Together) -> Loaded:
    """By the first reading that fits. If none does, it is refused as it would be alone."""
    refusals = []
    for reading in _readings(file, first, together.source):
        try:
            loaded = together.read(file.source, reading)
            _refuse_unfit(loaded, file, together.source)
        except InputError as error:
            refusals.append(error)
        else:
            return loaded
    if isinstance(refusals[0], Doubt):
        message = msg(
            "{fault} For a compared file, name its columns as in --versus “file={name};truth=COL;score=COL”.",
            fault=refusals[0].message,
            name=file.source.name,
        )
        raise Doubt(message, refusals[0].question, "versus", (file.source.name,))
    raise refusals[0]


def _readings(file: OtherFile, first: Loaded, first_source: Source) -> Iterator[Reading]:
    """With those of the first's roles that it has the columns for; then with the truth from where the first has it."""
    used, own = first.reading, file.reading
    alike = own if own.settled else used.without_roles().for_another_file().of_model(own.model)
    alike = replace(alike, ignore=used.ignore, no_answer=used.no_answer)
    columns = set(preview(file.source, alike.without_roles()).columns)
    count, weight, cluster = (name if name in columns else None for name in used.sampling_columns)
    alike = replace(alike, count=own.count or count, weight=weight, cluster=cluster)
    outputs = {*used.scores[:1], *first.class_columns, used.predicted, used.confidence} - {None}
    if not (own.settled or own.has_outputs()) and outputs and outputs <= columns:
        alike = alike.of_model(used.model)
    if own.settled or own.truth:
        yield replace(alike, truth=own.truth)
        return
    has_truth = used.truth in columns and used.truth not in columns_in_roles(alike)
    if used.join and not has_truth and (used.on is None or used.on in columns):
        yield replace(alike, join=used.join, on=used.on, join_sheet=used.join_sheet, truth=used.truth)
    yield replace(alike, truth=used.truth) if has_truth else alike
    if used.truth in first.columns and not has_truth and not used.join:
        keys = [name for name in first.columns if name in columns and words.says_id(name)]
        yield replace(alike, join=first_source, on=next(iter(keys), None), join_sheet=used.sheet, truth=used.truth)


def _refuse_unfit(loaded: Loaded, file: OtherFile, first_source: Source) -> None:
    if loaded.label_names:
        raise InputError(msg("Models of many labels cannot be compared as a whole. Name one label with --truth."))
    if loaded.reading.join == first_source:  # it is there for its truth, and its outputs must not be taken again
        own = preview(file.source, loaded.reading.without_roles().joined_to(None)).columns
        if not {*loaded.reading.scores, *loaded.class_columns, loaded.reading.predicted} <= {*own, None}:
            raise InputError(msg("“{name}” has an output for none of the rows that are judged.", name=file.source.name))


def _refuse_other_sampling(first: Loaded, other: Loaded, name: str) -> None:
    """Unpaired rows cannot borrow the first's weights or clusters."""
    for own, others in zip(first.reading.sampling_columns[1:], other.reading.sampling_columns[1:], strict=True):
        if own and not others:
            facts = {"name": name, "column": own}
            raise InputError(msg("“{name}” holds other rows, and has no column “{column}” for them.", **facts))
