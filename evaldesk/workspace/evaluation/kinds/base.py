"""What evaluations of every kind have."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.predictions import Predictions, Score
from evaldesk.core.data.sampling import Tally, possible_squares
from evaldesk.core.metrics.any_matrix import of_matrix
from evaldesk.core.metrics.metric import Metric
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_MAIN
from evaldesk.core.metrics.values import SAMPLED, Basis, Value
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load.loaded import Loaded, Model
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.days import days_spanned
from evaldesk.workspace.evaluation.filters import NEEDS_ROWS_FOR_GROUPS, filtered
from evaldesk.workspace.evaluation.samples import cluster_count
from evaldesk.workspace.state import View, Workspace
from evaldesk.workspace.store import Store

NOT_OF_COUNTS = msg("It comes from the scores, and typed counts have none.")
NO_ROWS_IN_COUNTS = msg("A table of counts has no rows. Open a file of predictions to see them.")
NO_SCORES_FOR_A_THRESHOLD = msg("A threshold needs scores, and this data has none.")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Each number is worked out when first asked for, and may then raise InputError, or Pending in a window."""

    workspace: Workspace
    store: Store
    loaded: Loaded  # the table that its rows are in
    _: KW_ONLY
    model: int = 0  # which of several is judged
    first_file: Loaded | None = None  # for a model that is unpaired, and so has a table of its own
    beside: int | None = None  # the first model is judged only on the rows that this rival has an output for
    label: int | None = None  # which of many is judged

    @cached_property
    def terms(self) -> Terms:
        return self._terms_of_a_day()

    def _terms_of_a_day(self) -> Terms:
        """A group has its share of each day, unless it is itself some of the days."""
        terms, filters = self.workspace.terms, self.workspace.filters
        if not (self.population and (terms.per_day or terms.day_column)):
            return terms
        share = self.cases_at_large / self.unfiltered.cases_at_large if filters else 1
        if terms.day_column and filters:
            share *= days_spanned(self.loaded, terms.day_column) / days_spanned(self.loaded, terms.day_column, filters)
        return replace(terms, per_day=True, day_column=None).for_population(self.population * share)

    @cached_property
    def population(self) -> float | None:
        """The cases that totals and limits are for, whatever the filters. None for as many as were observed."""
        terms = self.workspace.terms
        if terms.day_column is None:
            return terms.population
        days = days_spanned(self.loaded, terms.day_column)
        a_day = float(self._of_all_rows.cases_at_large) / days
        return int(a_day) if a_day.is_integer() else a_day

    @property
    def _of_all_rows(self) -> "Evaluation":
        """A model that lacks some outputs does not make the day shorter."""
        lacks_rows = self.beside is not None or (self.model and self.first_file is None)
        return (self.for_model(0) if lacks_rows else self).unfiltered

    @property
    def cases_at_large(self) -> Any:
        """What the rows stand for."""
        return self.cases

    @property
    def view(self) -> View:
        return self.workspace.view

    @cached_property
    def basis(self) -> Basis:
        return self.workspace.basis

    def varied(self, **changes: Any) -> Self:
        """With other fields in its workspace. It keeps its kind, so the source and the classes may not be changed."""
        return replace(self, workspace=replace(self.workspace, **changes))

    @property
    def unfiltered(self) -> Self:
        """A threshold is chosen on all rows, so that looking at a group does not move it."""
        return self.varied(filters=()) if self.workspace.filters else self

    @property
    def without_what_if(self) -> Self:
        return self._with_observed_counts if self.workspace.what_if else self

    @cached_property
    def _with_observed_counts(self) -> Self:
        return self.varied(what_if=False)

    def refuse_unfit_settings(self) -> None:
        """Raises InputError for what the workspace has set and this kind cannot honour."""
        if self.workspace.by and not self.has_rows:
            raise InputError(NEEDS_ROWS_FOR_GROUPS)
        if self.workspace.second_line is not None:
            raise InputError(
                msg(
                    "A second line (--review) needs scores, and two classes or one class against the rest (--positive)."
                )
            )

    # The data

    @property
    def classes(self) -> tuple[str, ...]:
        """In the order of the matrix."""
        raise NotImplementedError

    @property
    def positive_label(self) -> str | None:
        """None while many classes are judged together."""
        return None

    @property
    def against_rest(self) -> bool:
        """Whether one of many classes is judged against all the others."""
        return False

    @property
    def models(self) -> tuple[Model, ...]:
        """Those that are being compared: none unless there are several."""
        return (self.first_file or self.loaded).models

    @property
    def model_name(self) -> str:
        return self.models[self.model].name if self.models else self.loaded.model_name

    def for_model(self, model: int) -> "Evaluation":
        """Of whichever kind that model's outputs make it."""
        from evaldesk.workspace.evaluation.kinds.resolving import of_model  # which imports every kind

        return of_model(self.workspace, self.store, self.first_file or self.loaded, model)

    @cached_property
    def data(self) -> Predictions | Confusion:
        filters = self.workspace.filters
        rows = filtered(self.loaded, filters) if filters else self.loaded.data
        if isinstance(rows, Confusion):
            return rows
        if self.label is not None:
            return stages.of_label(rows, self.label)
        if self.beside is not None:
            return stages.on_rows_of_rival(rows, self.beside)
        rival = self.models[self.model].rival if self.model else None
        return rows if rival is None else stages.of_rival(rows, rival)

    @property
    def has_rows(self) -> bool:
        """A typed or a saved matrix has none."""
        return isinstance(self.loaded.data, Predictions)

    @property
    def predictions(self) -> Predictions:
        if isinstance(self.data, Confusion):
            raise InputError(NO_ROWS_IN_COUNTS)
        return self.data

    def classes_of_rows(self) -> tuple[Ints, Ints]:
        """Each row's actual and predicted class, as places in the matrix. It passes over the rows."""
        raise NotImplementedError

    @property
    def rows_used(self) -> int:
        return self.data.total if isinstance(self.data, Predictions) else round(self.data.total)

    @property
    def cases(self) -> float:
        """What the rows used stand for: the sum of their weights, if they have any."""
        return self.observed.total

    @property
    def weighted_by(self) -> str | None:
        return (self.workspace.kept_counts or self.loaded.reading).weight

    @property
    def clustered_by(self) -> str | None:
        return (self.workspace.kept_counts or self.loaded.reading).cluster

    @property
    def clusters(self) -> int | None:
        """How many there are, where that is known."""
        return cluster_count(self.predictions) if self.loaded.reading.cluster else None

    @property
    def is_tuned(self) -> bool:
        """The true labels chose its threshold. A compared model that gives labels has none."""
        return self.workspace.tuned and not (self.model and self.threshold is None)

    @property
    def is_sampled(self) -> bool:
        """The rows have weights or come in clusters, so that the usual intervals and tests do not hold."""
        return bool(self.basis & SAMPLED)

    @property
    def has_intervals(self) -> bool:
        """Such intervals take the rows, and typed or kept counts have none behind them."""
        return not self.is_sampled or (self.has_rows and not self.what_if)

    @property
    def rows_skipped(self) -> int:
        return sum(skipped.count for skipped in self.loaded.skipped)

    # The matrix

    @property
    def threshold(self) -> float | None:
        """None where no line is drawn."""
        return None

    @property
    def review(self) -> float | None:
        """The second line, if there is one."""
        return None

    def at_fixed_lines(self, **changes: Any) -> Self:
        """With the lines where they now stand, and no rule that could move them."""
        return self.varied(threshold=self.threshold, rule=None, review=self.review, review_rule=None, **changes)

    @property
    def answered_matrix(self) -> Confusion:
        """Of all the data's classes, by the model's own answers and before any threshold."""
        return self._answered(Tally.AMOUNTS)

    def _answered(self, tally: Tally) -> Confusion:
        return self.data if isinstance(self.data, Confusion) else stages.answered_matrix(self.data, tally)

    def _tallied(self, tally: Tally) -> Confusion:
        raise NotImplementedError

    @cached_property
    def observed(self) -> Confusion:
        """The data's own matrix, whatever has been typed over it."""
        return self._tallied(Tally.AMOUNTS)

    @cached_property
    def observed_rows(self) -> Confusion:
        """The same without weights."""
        return self._tallied(Tally.ROWS) if self.loaded.reading.weight else self.observed

    @cached_property
    def observed_squares(self) -> Confusion:
        """The same with the squares of the weights."""
        if not self.loaded.reading.weight:
            return self.observed
        actual, predicted, totals = self.observed.occupied
        squares, rows = (each.counts[actual, predicted] for each in (self._tallied(Tally.SQUARES), self.observed_rows))
        places = actual * len(self.classes) + predicted
        return Confusion.from_occupied(self.classes, places, possible_squares(squares, totals, rows))

    @cached_property
    def typed(self) -> Confusion | None:
        typed = self.workspace.typed
        if typed is None:
            return None
        if len(typed.classes) != len(self.classes):
            sizes = {"typed": len(typed.classes), "classes": len(self.classes)}
            raise InputError(msg("The typed counts have {typed} rows, and the data has {classes} classes.", **sizes))
        return Confusion(self.classes, typed.counts)

    @property
    def what_if(self) -> bool:
        return self.workspace.what_if and self.workspace.typed is not None

    @cached_property
    def matrix(self) -> Confusion:
        """The one on show."""
        return self.typed if self.what_if and self.typed else self.observed

    @property
    def rows_matrix(self) -> Confusion:
        """The rows behind the one on show, or else its counts as they are."""
        return self.matrix if self.what_if else self.observed_rows

    # The metrics

    @property
    def metrics(self) -> Mapping[str, Metric]:
        """The records of those that this data has."""
        raise NotImplementedError

    @property
    def main_keys(self) -> tuple[str, ...]:
        """The five that a newcomer sees."""
        raise NotImplementedError

    @property
    def usual_keys(self) -> tuple[str, ...]:
        """Those on show until others are chosen."""
        return self.main_keys

    @property
    def cell_keys(self) -> tuple[str, ...]:
        """The cells that have names, by which they can be explained and their rows chosen."""
        return ()

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.metrics)

    @property
    def keys_on_show(self) -> tuple[str, ...]:
        chosen = tuple(key for key in self.view.metrics or () if key in self.keys)
        # The main five of two classes stand for the usual ones of whatever data is opened next.
        return chosen if chosen and self.view.metrics != TWO_CLASS_MAIN else self.usual_keys

    @property
    def count_keys(self) -> tuple[str, ...]:
        """Of the metrics on show, those that follow from the decisions, by which these are compared."""
        return tuple(key for key in self.keys_on_show if self.metrics[key].of_decisions) or self.main_keys

    @cached_property
    def _values(self) -> dict[str, Value]:
        return {}

    def value(self, key: str) -> Value:
        if key not in self._values:
            value = self._measure(key)
            if not self.has_intervals:
                value = value.without_interval()
            self._values[key] = replace(value, basis=value.basis | self.basis) if self.basis else value
        return self._values[key]

    def quick_value(self, key: str) -> Value:
        """Of a metric of the decisions, without an interval that would take draws or a pass over the rows."""
        return of_matrix(key, self.matrix, self.terms)

    def number(self, key: str) -> float | None:
        """A metric's bare value, by the quickest way to it."""
        is_quicker_alone = key not in self._values and self.metrics[key].of_decisions
        return (self.quick_value(key) if is_quicker_alone else self.value(key)).value

    def _measure(self, key: str) -> Value:
        raise NotImplementedError


class Scored(Evaluation):
    """Each row has a score, so that there is a histogram and a line to drag across it."""

    @property
    def score(self) -> Score:
        """The one that the line cuts, in the order of the rows."""
        raise NotImplementedError

    @property
    def sorted_scores(self) -> Sweep:
        """The same in order, in the two groups that the histogram draws above and below its axis."""
        raise NotImplementedError

    def sureness(self, rows: Ints) -> Floats:
        """Higher where the model was surer of its answer."""
        raise NotImplementedError

    @property
    def rows_used(self) -> int:
        return self.sorted_scores.rows

    @property
    def cases(self) -> float:
        cases: float = self.sorted_scores.total
        return cases
