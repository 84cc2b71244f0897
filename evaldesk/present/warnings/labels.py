"""What misleads in the numbers of many labels together."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from evaldesk.core.data.sampling import Tally
from evaldesk.core.thresholds.picks import Rule
from evaldesk.messages import Message, counted, paragraph, quoted, tr
from evaldesk.present.scopes import MANY_LABELS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.warnings.caution import Caution
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.evaluation.subgroups import FEW


def _listed(evaluation: ManyLabels, labels: Iterable[int]) -> list[Message | str]:
    return quoted((evaluation.board.names[label] for label in labels), 5)


@serves(MANY_LABELS)
def rule_not_met(evaluation: ManyLabels) -> Iterator[Caution]:
    if unmet := [label for label, each in enumerate(evaluation.board.placed) if each.unmet]:
        said = tr(
            "The rule cannot be met for {count} of the labels, which stay at their first threshold: {labels}.",
            count=len(unmet),
            labels=_listed(evaluation, unmet),
        )
        yield Caution("rule_not_met", said)


@serves(MANY_LABELS)
def never_predicted(evaluation: ManyLabels) -> Iterator[Caution]:
    cells = evaluation.board.cells
    if len(silent := np.flatnonzero((cells.flagged == 0) & (cells.positives > 0))):
        said = counted(
            "{n:,} of the labels is never predicted: {labels}. Macro precision leaves it out, and so flatters.",
            "{n:,} of the labels are never predicted: {labels}. Macro precision leaves them out, and so flatters.",
            len(silent),
            labels=_listed(evaluation, silent.tolist()),
        )
        pick = (tr("Pick a threshold"), partial(edits.set_rule, rule=Rule("f1")))
        yield Caution("labels_never_predicted", str(said), [pick] if evaluation.has_scores else [])


@serves(MANY_LABELS)
def no_better_than_none(evaluation: ManyLabels) -> Iterator[Caution]:
    own, of_none = evaluation.quick_value("exact_match").value, evaluation.without_any_label("exact_match")
    if own is not None and own <= of_none + 1e-15:
        said = tr(
            "Exact match misleads here: it is {own}, and predicting no label at all scores {of_none}.",
            own=numbers.decimal(own),
            of_none=numbers.decimal(of_none),
        )
        instead = tr("Read {instead} instead.", instead=metric_name("f1_macro", evaluation))
        yield Caution("no_better_than_no_labels", paragraph([said, instead]))


@serves(MANY_LABELS)
def few_cases(evaluation: ManyLabels) -> Iterator[Caution]:
    sizes = evaluation.board.tallied(Tally.ROWS).positives
    if len(few := np.flatnonzero(sizes < FEW)):
        said = counted(
            "{n:,} of the labels has fewer than {few} rows: {labels}. One row moves its metrics a long way, "
            "and the macro averages with them.",
            "{n:,} of the labels have fewer than {few} rows: {labels}. One row moves their metrics a long way, "
            "and the macro averages with them.",
            len(few),
            few=FEW,
            labels=_listed(evaluation, few.tolist()),
        )
        yield Caution("few_cases", str(said))
