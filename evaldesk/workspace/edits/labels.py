"""Going from one of many labels to another. Each keeps its threshold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.many_labels import board_of
from evaldesk.workspace.evaluation.kinds.positive import place_of_label
from evaldesk.workspace.evaluation.label_board import terms_of_all_labels
from evaldesk.workspace.state import LabelLine, Workspace


def open_label(evaluation: Evaluation, label: str | None) -> Workspace:
    """None shows all labels together. What holds for one label only stays behind."""
    workspace, loaded = evaluation.workspace, evaluation.loaded
    place = None if label is None else place_of_label(label, loaded)
    if place == evaluation.label:
        return workspace
    terms = terms_of_all_labels(workspace.terms)
    if evaluation.review is not None or terms != workspace.terms:  # its rule would pick another line without them
        workspace = evaluation.at_fixed_lines().workspace
    lines = workspace.lines_of(loaded.label_names)
    workspace = replace(
        workspace.with_one_line(),
        terms=terms,
        typed=None,
        what_if=False,
        test_set=None,
        view=replace(workspace.view, zooms=()),
    )
    if place is None:
        return _with_all_labels(workspace, lines)
    line = lines[place]
    if line.rule and board_of(evaluation).placed[place].rule is None:  # it cannot meet the rule
        line = LabelLine(line.label)
    return with_label_open(workspace, lines, line)


def with_label_open(workspace: Workspace, lines: Sequence[LabelLine], line: LabelLine) -> Workspace:
    """Every other label has its line written out, so that it does not follow the one on the desk."""
    others = tuple(each for each in lines if each.label != line.label)
    return replace(workspace, positive=line.label, threshold=line.threshold, rule=line.rule, label_lines=others)


def _with_all_labels(workspace: Workspace, lines: Sequence[LabelLine]) -> Workspace:
    """The commonest setting is the shared one again, unless no two labels have it."""
    ((shared, times),) = Counter((line.threshold, line.rule) for line in lines).most_common(1)
    threshold, rule = shared if times > 1 else (None, None)
    own = tuple(line for line in lines if (line.threshold, line.rule) != (threshold, rule))
    return replace(workspace, positive=None, threshold=threshold, rule=rule, label_lines=own, by=None)
