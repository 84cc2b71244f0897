"""How a test set is read, and when it is refused."""

from dataclasses import replace

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.labels import find_class
from evaldesk.errors import InputError
from evaldesk.load.loaded import Loaded
from evaldesk.load.source import Reading
from evaldesk.messages import first_few, msg
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.kinds.positive import absent_class
from evaldesk.workspace.state import Workspace


def reading_of_test_set(workspace: Workspace, used: Reading) -> Reading:
    """The roles that were `used` carry over, but the other file may have been saved another way."""
    return replace(
        replace(workspace.reading, encoding=used.encoding).for_another_file().sampled_as(used),
        sheet=workspace.test_sheet,
        truth=used.truth,
        scores=used.scores[:1],
        class_scores=used.class_scores,
        confidence=used.confidence,
        predicted=used.predicted if used.confidence else None,
        others=(),
        labels=used.labels,
        settled=True,
    )


def refuse_other_classes(name: str, test_set: Loaded, first: Loaded) -> None:
    """A class that only the test set has would pass for a negative without a word."""
    if isinstance(test_set.data, Confusion) or absent_class(first) is not None:
        return
    known = first.data.classes
    strangers = [label for label in stages.classes_present(test_set.data) if find_class(known, label) is None]
    if strangers:
        facts = {"name": name, "strangers": first_few(strangers, 5), "known": known}
        raise InputError(msg("The test set “{name}” has other classes ({strangers}) than {known}.", **facts))
