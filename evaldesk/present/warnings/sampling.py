"""Signs that the rows are no plain sample, and where a weighted or clustered one is thin."""

from collections.abc import Iterator
from functools import partial

from evaldesk.messages import counted, paragraph, tr
from evaldesk.present.grid import has_rows_behind
from evaldesk.present.scopes import BOTH_CLASSES, ROWS, TWO_CLASS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.decision import population_of_thinned, thinning_sentence
from evaldesk.present.text.names import from_rows, short
from evaldesk.present.warnings.caution import Caution
from evaldesk.workspace import edits
from evaldesk.workspace.edits import Edit
from evaldesk.workspace.evaluation import Evaluation, TwoClass
from evaldesk.workspace.evaluation.subgroups import FEW

_LONGEST_NAME = 20  # on a button


@serves(ROWS)
def weights_unused(evaluation: Evaluation) -> Iterator[Caution]:
    """Thinned negatives are a weight, and the column would most likely say the same again."""
    columns = evaluation.loaded.kinds.weights
    if not columns or evaluation.weighted_by or evaluation.workspace.terms.negatives_kept:
        return
    count = evaluation.loaded.reading.count
    column = count if count and count in columns else columns[0]
    if column == count:
        said = tr(
            "“{column}” is used as a count, as if that many rows had each been observed. If it is a sampling weight "
            "(--weight), one row stands for that many: the values are the same, but the intervals are wider.",
            column=column,
        )
    else:
        said = tr(
            "Every row counts once. If “{column}” says how many cases each stands for (--weight), "
            "these numbers do not describe the population.",
            column=column,
        )
    label = tr("Weight by “{column}”", column=short(column, _LONGEST_NAME))
    yield Caution("weights_unused", said, [(label, partial(edits.set_weight, column=column))])


@serves(ROWS)
def rows_repeat(evaluation: Evaluation) -> Iterator[Caution]:
    if repeated := evaluation.loaded.repeated_id:
        said = tr(
            "The file's {rows} rows have only {values} values of “{column}”. If rows that share one are alike "
            "(--cluster), these intervals are too narrow and the tests too eager.",
            rows=numbers.count(repeated.rows),
            values=numbers.count(repeated.values),
            column=repeated.column,
        )
        label = tr("Cluster by “{column}”", column=short(repeated.column, _LONGEST_NAME))
        yield Caution("rows_repeat", said, [(label, partial(edits.set_cluster, column=repeated.column))])


@serves(TWO_CLASS)
def totals_of_thinned(evaluation: TwoClass) -> Iterator[Caution]:
    has_limit = any(rule.key == "top" for rule in evaluation.workspace.rules)
    has_totals = evaluation.terms.costs or has_limit or evaluation.has_band
    if has_totals and (remedy := population_remedy(evaluation)):
        said = paragraph([*thinning_sentence(evaluation), tr("Say how many they should be for (--population).")])
        yield Caution("totals_of_thinned", said, [remedy])


def population_remedy(evaluation: TwoClass) -> tuple[str, Edit] | None:
    population = population_of_thinned(evaluation)
    if population is None:
        return None
    label = tr("Use the population of {count}", count=numbers.count(population))
    return label, partial(edits.change_terms, population=population)


@serves(ROWS)
def weights_small(evaluation: Evaluation) -> Iterator[Caution]:
    whole = evaluation.unfiltered
    if evaluation.weighted_by and not evaluation.population and whole.cases < whole.rows_used / 2:
        said = tr(
            "The weights add up to only {total}, so the counts, costs and limits are on that scale, and are no "
            "numbers of cases. The other metrics do not depend on it.",
            total=numbers.count(whole.cases),
        )
        yield Caution("weights_small", said)


@serves(BOTH_CLASSES)
def few_rows_in_cell(evaluation: TwoClass) -> Iterator[Caution]:
    if not has_rows_behind(evaluation):
        return
    in_cells = evaluation.policy.rows if evaluation.policy else evaluation.observed_rows.cells
    thin = [
        f"{cell.upper()} ({from_rows(rows)})"
        for cell in evaluation.cell_keys
        if (rows := getattr(in_cells, cell)) < FEW
    ]
    if thin:
        said = tr(
            "Some estimates rest on few rows: {cells}. One heavy row more would move them a long way, "
            "and the intervals may be too narrow.",
            cells=thin,
        )
        yield Caution("few_rows_in_cell", said)


@serves(ROWS)
def few_clusters(evaluation: Evaluation) -> Iterator[Caution]:
    clusters = evaluation.clusters
    if clusters is not None and clusters < FEW:
        said = counted(
            "There is only {n:,} cluster of “{column}”, so there can be no interval or test.",
            "There are only {n:,} clusters of “{column}”, so the intervals are wide, and only rough.",
            clusters,
            column=evaluation.clustered_by,
        )
        yield Caution("few_clusters", str(said))
