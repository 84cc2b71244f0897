"""Each group's counts at the one threshold, and which groups do worse than chance explains."""

from dataclasses import dataclass, replace

from evaldesk.core.comparison import excess_errors_p
from evaldesk.core.confusion import Confusion
from evaldesk.lazy import cached_property
from evaldesk.workspace.caching import stage
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.splitting import parts
from evaldesk.workspace.state import Filter, Split

FEW = 10  # with fewer rows than this in a class, a rate says little


@dataclass(frozen=True)
class Group:
    name: str
    evaluation: Evaluation
    worse_in: tuple[str, ...]  # the rates in which it is worse than the rest, beyond chance
    too_small_for: tuple[str, ...]  # the rates that it has too few rows for

    @property
    def too_small(self) -> bool:
        return bool(self.too_small_for)


def tested_rates(now: Evaluation) -> tuple[str, ...]:
    return tuple(_errors(now.observed))


class Groups:
    def __init__(self, now: Evaluation, split: Split) -> None:
        # While the desk is filtered to one of these groups, the others stay beside it.
        others = tuple(kept for kept in now.workspace.filters if kept.split.column != split.column)
        self.split = split
        self.overall = Evaluation(
            replace(now.workspace, filters=others, threshold=now.threshold, rule=None, what_if=False, test_set=None)
        )

    @cached_property
    def members(self) -> list[Group]:
        workspace = self.overall.workspace
        names = list(parts(self.overall.loaded, workspace.filters, self.split))
        each = [Evaluation(replace(workspace, filters=(*workspace.filters, Filter(self.split, n)))) for n in names]
        whole = _errors(self.overall.matrix)
        errors = [_errors(evaluation.matrix) for evaluation in each]
        # Bonferroni: all the tests together point out a group by chance no more often than one test would.
        tests = sum(rows >= FEW for rates in errors for _, rows in rates.values())
        limit = (1 - workspace.terms.level) / max(1, tests)
        return [
            Group(
                name,
                evaluation,
                tuple(
                    key
                    for key, (wrong, rows) in rates.items()
                    if rows >= FEW and excess_errors_p(wrong, rows, *whole[key]) <= limit
                ),
                tuple(key for key, (_, rows) in rates.items() if rows < FEW),
            )
            for name, evaluation, rates in zip(names, each, errors, strict=True)
        ]


@stage(keep=1, rows=lambda _: 0)
def groups_for(now: Evaluation, split: Split) -> Groups:
    """Kept, since the table, the plot and the sentence of one frame all ask."""
    return Groups(now, split)


def _errors(matrix: Confusion) -> dict[str, tuple[int, int]]:
    """Errors and rows behind each rate that is tested. Unlike precision, these do not move with prevalence."""
    if not matrix.binary:
        return {"accuracy": (matrix.total - int(matrix.counts.trace()), matrix.total)}
    (tp, fn), (fp, tn) = matrix.counts.tolist()
    return {"recall": (fn, tp + fn), "specificity": (fp, fp + tn)}
