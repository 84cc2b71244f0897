"""The shapes that a model's outputs have. Each proposes whole readings, and `evidence` weighs them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import polars as pl

from evaldesk.core.data.labels import label_key
from evaldesk.load import words
from evaldesk.load.roles.candidate import Candidate, Kind
from evaldesk.load.roles.columns.agreement import is_confidence, matching, ranking, recoded
from evaldesk.load.roles.columns.class_columns import class_in_name
from evaldesk.load.roles.columns.class_sets import class_sets
from evaldesk.load.roles.columns.outputs import (
    MOST_OF_A_KIND,
    Outputs,
    is_answer_again,
    is_output,
    is_ranking,
    marks_right_answers,
    outermost,
    targets,
)
from evaldesk.load.roles.columns.survey import Column, Survey, sums_to_one
from evaldesk.load.roles.given import class_entries, columns_taken
from evaldesk.load.roles.signatures import SCORE_CLASS
from evaldesk.load.source import Reading
from evaldesk.load.tables.labels import translation

_MOST_BESIDE_SCORES = 4  # columns of predicted labels that are tried with each score
_MOST_BESIDE_A_NAME = 8  # unnamed truths that are tried where another has a telling name

# From a truth, with or without predicted labels, to the readings that add scores of one shape.
Shape = Callable[[Outputs, Candidate], Iterator[Candidate]]


def _scalars(outputs: Outputs, base: Candidate) -> Iterator[Column]:
    """Beside predicted labels, a score needs a name or a probability's range, and must say more than they do."""
    survey, predicted = outputs.survey, base.predicted
    for column in outputs.scores:
        if predicted is None:
            yield column
        elif column is not predicted and (words.score_rank(column.name) or column.probability):
            again = survey.once(is_answer_again, column, predicted)
            if not again and not survey.once(marks_right_answers, column, predicted, base.truth):
                yield column


def _has_many_classes(base: Candidate) -> bool:
    if base.predicted is None:
        return False
    own, said = base.truth.labels.keys(), base.predicted.labels.keys()
    return len(own | (said - translation(said, own).keys())) > 2


def _lone_score(outputs: Outputs, base: Candidate) -> Iterator[Candidate]:
    many = _has_many_classes(base)
    for column in _scalars(outputs, base):
        if many and base.predicted and not _ranks_two_of_them(column, base.predicted, base.truth):
            continue
        label = outputs.survey.once(_other_class, outputs.survey, column, base.truth)
        yield replace(base, kind=Kind.LONE if label is None else Kind.BY_CLASS, scores=(column,), score_class=label)


def _ranks_two_of_them(score: Column, predicted: Column, truth: Column) -> bool:
    """Beside a third answer, such as `unsure`, a score is one class's only if it sets the other two apart."""
    if len(truth.labels) != 2:
        return False
    said = pl.Series(recoded(predicted, truth))
    return ranking(Column(said.set(~said.is_in([0, 1]), None)), score).is_close


def _other_class(survey: Survey, score: Column, truth: Column) -> str | None:
    """The class that a probability belongs to, where it would otherwise be taken for the other one's."""
    if len(truth.labels) != 2 or not score.probability:
        return None
    labels = list(truth.labels.values())
    if SCORE_CLASS in survey.place and len(levels := survey[SCORE_CLASS].labels) == 1:
        return truth.labels.get(next(iter(levels)))
    positive = words.named_positive(labels)
    if positive is None or class_in_name(score.name, labels) != labels[1 - positive]:
        return None
    rises_with_positive = (ranking(truth, score).effect > 0) == (positive == 1)  # as the first fold's `prob_0` would
    return None if rises_with_positive else labels[1 - positive]


def _label_with_confidence(outputs: Outputs, base: Candidate) -> Iterator[Candidate]:
    if base.predicted is None:
        return
    named = [column for column in _scalars(outputs, base) if words.score_rank(column.name)]
    named.sort(key=lambda column: (words.choice_number(column.name), not words.says_confidence(column.name)))
    many = _has_many_classes(base)
    for column in named:
        numbers = column.fractional or words.says_score(column.name)
        if numbers if many else outputs.survey.once(is_confidence, column, base.predicted):
            yield replace(base, kind=Kind.CONFIDENCE, scores=(column,))


def _column_for_each_class(outputs: Outputs, base: Candidate) -> Iterator[Candidate]:
    labels = base.truth.labels
    if base.predicted and base.predicted.labels.keys() & labels.keys():
        labels = labels | base.predicted.labels
    for found in outputs.survey.once(class_sets, outputs.survey, outputs.numbers, tuple(sorted(labels.values()))):
        if base.truth not in found and base.predicted not in found:
            yield replace(base, kind=Kind.BY_CLASS, scores=found)


def _list_of_scores(outputs: Outputs, base: Candidate) -> Iterator[Candidate]:
    """Not an embedding, tokens or the likeliest classes."""
    for column in outputs.numbers:
        if not column.listed or column in (base.truth, base.predicted) or is_ranking(column):
            continue
        one_each = column.values.shape[1] == max(2, len(base.truth.labels))
        if words.score_rank(column.name) or one_each or sums_to_one([column]):
            yield replace(base, kind=Kind.BY_CLASS, scores=(column,))


def _unreadable_score(outputs: Outputs, base: Candidate) -> Iterator[Candidate]:
    """Mostly text under a score's name. Reading it will name the first line at fault."""
    for column in outputs.free:
        if base.predicted is None and words.says_score(column.name) and not column.numeric and column.labels:
            yield replace(base, kind=Kind.LONE, scores=(column,))


SHAPES: tuple[Shape, ...] = (
    _column_for_each_class,
    _list_of_scores,
    _lone_score,
    _label_with_confidence,
    _unreadable_score,
)


def propose(survey: Survey, given: Reading) -> Iterator[Candidate]:
    """Every reading that agrees with what the user has said. A truth for which there is no output stands alone."""
    taken = columns_taken(survey.table, given)
    for truth in [survey[given.truth]] if given.truth else _truths(survey, taken):
        said = as_candidate(survey, replace(given, truth=truth.name))
        is_open = not given.settled and said.predicted is None
        completed = list(_completed(Outputs(survey, truth, taken), said)) if is_open else []
        yield from [said, *completed] if said.outputs or not completed else completed


def _completed(outputs: Outputs, said: Candidate) -> Iterator[Candidate]:
    beside = [column for column in outputs.labels if _may_stand_beside_scores(outputs, column)]
    beside = beside[:_MOST_BESIDE_SCORES]
    if said.scores:
        yield from (replace(said, predicted=column) for column in beside)
        return
    yield from (replace(said, predicted=column) for column in outputs.labels)
    has_answers = any(words.says_predicted(column.name) for column in beside)  # then any score must go with them
    for predicted in beside if has_answers else [None, *beside]:
        for shape in SHAPES:
            yield from shape(outputs, replace(said, predicted=predicted))


def _may_stand_beside_scores(outputs: Outputs, column: Column) -> bool:
    survey, truth = outputs.survey, outputs.truth
    if not outputs.speaks_of_truth(column):
        return False
    if words.says_predicted(column.name):
        return True
    said = {*column.labels, *translation(column.labels, truth.labels).values()}
    lacks_classes = truth.numeric and not truth.labels.keys() <= said
    if lacks_classes and (truth.truth_rank < 2 or len(column.labels) <= 2):
        return False  # as a count of children has the 0 and 1 of a label
    agreement = survey.once(matching, truth, column)
    if column.may_be_answer or column in survey.once(targets, survey):
        plausible = not agreement.at_chance
    else:
        plausible = agreement.beats_chance and agreement.effect > 0
    return plausible and not survey.same_answer(truth, column)  # some files hold the truth twice


def as_candidate(survey: Survey, reading: Reading) -> Candidate:
    """The columns of a reading that names its truth."""
    found = Candidate(survey[reading.truth or ""], survey[reading.predicted] if reading.predicted else None)
    if reading.scores:
        return replace(found, kind=Kind.LONE, scores=(survey[reading.scores[0]],))
    if reading.class_scores:
        entries = class_entries(survey.table, reading.class_scores)
        scores = tuple(survey[name] for name in dict.fromkeys(name for _, name in entries))
        label = entries[0][0] if len(entries) == 1 else None
        return replace(found, kind=Kind.BY_CLASS, scores=scores, score_class=label and label_key(label))
    return replace(found, kind=Kind.CONFIDENCE, scores=(survey[reading.confidence],)) if reading.confidence else found


def _truths(survey: Survey, taken: list[str]) -> list[Column]:
    """One that its name points to is tried even if it holds no classes, so that the refusal can be about it."""
    graded = _predicted_grades(survey)
    free = [column for column in survey.without([*taken, SCORE_CLASS]) if column in graded or not is_output(column)]
    aimed_at = survey.once(targets, survey) | graded
    named = [column for column in free if column.truth_rank > 1 or column in aimed_at]
    named = [column for column in named if not column.serial and not _is_submission(survey, column)]
    plain = [column for column in free if column not in named and not words.says_count(column.name)]
    unnamed = (column for column in outermost(survey, plain) if column.label_like and not _is_graded(column))
    most_unnamed = _MOST_BESIDE_A_NAME if any(column.label_like for column in named) else MOST_OF_A_KIND
    found = [*named[:MOST_OF_A_KIND], *islice(unnamed, most_unnamed)]
    return sorted(found, key=lambda column: survey.place[column.name])


def _predicted_grades(survey: Survey) -> set[Column]:
    """Truths under a score's name, as `rating` is beside `predicted_rating`."""
    answers = [column.name for column in survey.without() if words.says_predicted(column.name)][:MOST_OF_A_KIND]
    grades = (column for column in survey.without(answers) if is_output(column) and column.label_like)
    return {column for column in grades if any(words.is_named_after(name, column.name) for name in answers)}


def _is_graded(column: Column) -> bool:
    """Whole numbers under a score's name. `high_risk` and a `risk` in words are classes."""
    return bool(words.score_rank(column.name)) and column.numeric and len(column.labels) > 2


def _is_submission(survey: Survey, column: Column) -> bool:
    """`id,target` or `class_1,class_2` with probabilities: a model's outputs under the name of what they predict."""
    if not column.probability:
        return False
    fractional = tuple(other for other in survey.without() if other.fractional)
    return len(fractional) == 1 or (column.truth_rank < 3 and survey.once(sums_to_one, fractional))
