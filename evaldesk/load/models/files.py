"""Other files as further models: whether the rows of each are paired with the first's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evaldesk.core.data.predictions import Predictions
from evaldesk.errors import InputError
from evaldesk.load.loaded import Loaded, Model, with_amounts
from evaldesk.load.models.pairing import Paired, paired, paired_by_order
from evaldesk.load.models.reading import FirstFile, Read, read_beside
from evaldesk.load.models.rivals import ONE_LABEL_AT_A_TIME, in_common_classes, with_rival
from evaldesk.load.predictions.renames import Renames, with_renames
from evaldesk.load.source import Comparing, FileSource, Source
from evaldesk.load.tables.join import file_stem, key_names
from evaldesk.load.tables.table import distinct_names
from evaldesk.messages import msg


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
        raise InputError(ONE_LABEL_AT_A_TIME)
    as_read = first.as_read or first
    first_name, *names = _file_names([together.source, *(each.source for each in comparing.files)])
    models = [replace(each, name=f"{first_name}: {each.name}") for each in first.models] or [Model(first_name)]
    for file, name in zip(comparing.files, names, strict=True):
        own = read_beside(file, FirstFile(together.source, as_read, comparing.key), together.read)
        other = with_renames(own, together.renames)
        file_names = (together.source.name, file.source.name)
        if comparing.unpaired:
            found = None
        elif other.reading.join and other.reading.join in (together.source, first.reading.join):
            found = _as_joined(first, other, file_names)
        else:
            found = paired(first, other, comparing.key, file_names)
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


def _as_joined(first: Loaded, other: Loaded, names: tuple[str, str]) -> Paired | None:
    """It has its truth from where the first has it, so the rows are paired as they were joined."""
    if other.reading.on is None:
        return paired_by_order(first, other)
    if first.reading.join:
        return paired(first, other, key_names(other.reading.on, other.columns)[0], names)
    its_name, key = key_names(other.reading.on, other.columns)
    return paired(first, other, key if key == its_name else f"{key}={its_name}", names)


def _in_classes_of(first: Loaded, model: Model) -> Model:
    assert model.file
    return replace(model, file=in_common_classes(first, model.file, model.name)[1])


def _file_names(sources: Sequence[Source]) -> list[str]:
    """Without the suffix, and with the folder where only that tells them apart."""
    stems = [file_stem(source.name) for source in sources]
    return distinct_names(
        f"{source.path.parent.name}/{stem}" if isinstance(source, FileSource) and stems.count(stem) > 1 else stem
        for source, stem in zip(sources, stems, strict=True)
    )


def _refuse_other_sampling(first: Loaded, other: Loaded, name: str) -> None:
    """Unpaired rows cannot borrow the first's weights or clusters."""
    for own, others in zip(first.reading.sampling_columns[1:], other.reading.sampling_columns[1:], strict=True):
        if own and not others:
            facts = {"name": name, "column": own}
            raise InputError(msg("“{name}” holds other rows, and has no column “{column}” for them.", **facts))
