"""The one scoring of a reading, by its columns' names and by their data.

A file that is read wrongly is mended here, by a clue or by its weight. Readings that are less than `NEAR_TIE` apart
are put to the user, so a clue of fewer points never decides on its own.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from evaldesk.load import words
from evaldesk.load.roles.candidate import Candidate, Clue, Kind, Role
from evaldesk.load.roles.columns import agreement
from evaldesk.load.roles.columns.agreement import Agreement
from evaldesk.load.roles.columns.class_columns import classes_by_name
from evaldesk.load.roles.columns.outputs import answer_columns, is_output, outputs_by_target, targets
from evaldesk.load.roles.columns.survey import Column, Survey, sums_to_one
from evaldesk.load.roles.signatures import SIGNATURES
from evaldesk.messages import msg

NEAR_TIE = 2.0
BEST_PERFORMANCE = 1.5  # for a perfect model
LEAST_FOR_A_TRUTH = -2.0  # with less, the table more likely has none

Clues = Iterator[Clue]


@dataclass(frozen=True)
class ScoredCandidate:
    candidate: Candidate
    clues: list[Clue]

    @property
    def points(self) -> float:
        return sum(clue.points for clue in self.clues)

    @property
    def performance(self) -> float:
        return sum(clue.points for clue in self.clues if clue.performance)

    @property
    def truth_points(self) -> float:
        return sum(clue.points for clue in self.clues if clue.role == "truth")

    @property
    def has_truth(self) -> bool:
        """One that holds no classes counts, since its name put it forward, and it is refused for what it holds."""
        return self.truth_points >= LEAST_FOR_A_TRUTH or not is_usable(self.candidate.truth)


def clues_for(candidate: Candidate, survey: Survey) -> list[Clue]:
    found = list(survey.once(_of_truth, candidate.truth, survey))
    for weigh in _WEIGHINGS:
        found += weigh(candidate, survey)
    return found


def _of_truth(truth: Column, survey: Survey) -> list[Clue]:
    rank, clues = truth.truth_rank, []
    if rank:
        reasons = (msg("its name hints at a label"), msg("its name says “label”"), msg("its name says “truth”"))
        clues.append(Clue("truth", (1, 6, 9)[rank - 1], reasons[rank - 1]))
    if _is_aside(truth, survey):
        clues.append(Clue("truth", -5, msg("it seems to describe the rows or the run")))
    if not is_usable(truth):
        clues.append(Clue("truth", -4, msg("it does not hold one class in each row")))
    elif words.named_positive(list(truth.labels)) is not None:
        clues.append(Clue("truth", 0.5, msg("it has a positive and a negative class")))
    return clues


def is_usable(truth: Column) -> bool:
    return truth.label_like and not truth.multi_label


def _is_aside(column: Column, survey: Survey) -> bool:
    if words.says_match(column.name):  # with no answer in the file, nothing can be marked as right
        return bool(survey.once(answer_columns, survey))
    if words.says_run(column.name) or column.is_split:
        return True
    if words.says_id(column.name):
        return words.tokens(column.name)[-1:] not in (("idx",), ("index",))
    if len(column.labels) == 2 and words.may_be_outcome(column.name):
        return False
    return words.says_aside(column.name) or words.says_quantity(column.name)


def _predicted_labels(candidate: Candidate, survey: Survey) -> Clues:
    truth, predicted = candidate.truth, candidate.predicted
    if predicted is None:
        if not candidate.scores:
            yield Clue("scores", -2 if truth.truth_rank > 1 else -50, msg("there are no outputs"))
        return
    if words.says_predicted(predicted.name):
        yield Clue("predicted", 8, msg("its name says “prediction”"))
    elif predicted.may_be_answer:
        yield Clue("predicted", 0.25, msg("its name could be that of a model’s answer"))
    else:
        yield Clue("predicted", -2, msg("its name does not say “prediction”"))
    if not is_usable(truth):
        return
    if not survey.once(agreement.shares_classes, predicted, truth):
        yield Clue("predicted", -13, msg("its classes are not the truth’s"))
    elif len(truth.labels) > 2 or not all(map(words.polarity, truth.labels)):  # any column may hold 0 and 1
        own, said = truth.labels.keys(), predicted.labels.keys()
        may_be_count = truth.numeric and truth.truth_rank < 2  # and any count may hold 2 and 3
        overlap = len(own & said) / len(own | said) if may_be_count else 1
        if not (may_be_count and _is_aside(truth, survey)):
            yield Clue("truth", 3 * overlap, msg("the predicted labels have its classes"))


def _scores(candidate: Candidate, survey: Survey) -> Clues:
    if not candidate.scores:
        return
    score, rank = candidate.scores[0], _score_rank(candidate.scores[0], survey)
    if rank == 2:
        yield Clue("scores", 8 + words.is_plain_score(score.name), msg("its name says “score” or “probability”"))
    elif rank == 1:
        yield Clue("scores", 3, msg("its name says “score”, as a feature’s may"))
    elif candidate.kind is not Kind.BY_CLASS or candidate.score_class:
        yield Clue("scores", -1, msg("its name does not say “score”"))
    if not score.numeric:
        yield Clue("scores", -20, msg("it is mostly text"))
    elif score.probability:
        yield Clue("scores", 5, msg("it lies between 0 and 1"))
    elif not score.fractional:
        yield Clue("scores", -2, msg("it holds only whole numbers"))
    if candidate.kind is Kind.LONE and len(candidate.truth.labels) > 2 and is_usable(candidate.truth):
        yield Clue("scores", -5, msg("one score cannot tell more than two classes apart"))


def _score_rank(score: Column, survey: Survey) -> int:
    """`threat_score` is as surely an output as `score`, where there is a column `threat`."""
    return 2 if score in survey.once(outputs_by_target, survey) else words.score_rank(score.name)


def _class_scores(candidate: Candidate, survey: Survey) -> Clues:
    if candidate.kind is not Kind.BY_CLASS:
        return
    if candidate.score_class:
        yield Clue("scores", 0, msg("it is the probability of “{label}”", label=candidate.score_class))
        return
    yield Clue("scores", 7, msg("there is a score for each class"))
    truth = candidate.truth
    if survey.once(_name_the_classes, candidate.scores, truth):
        yield Clue("truth", 4, msg("the scores are named after its classes"))
    elif not candidate.predicted and not all(label[:1].isdigit() or words.polarity(label) for label in truth.labels):
        yield Clue("scores", -2, msg("nothing tells which belongs to which class"))
    if all(column.numeric for column in candidate.scores) and survey.once(sums_to_one, candidate.scores):
        yield Clue("scores", 4, msg("they add up to 1"))


def _name_the_classes(scores: tuple[Column, ...], truth: Column) -> bool:
    labels = list(truth.labels.values())
    named = classes_by_name([column.name for column in scores], labels) if len(scores) > 1 else None
    return len(set(named or ()) & set(labels)) > len(labels) / 2


def _scores_beside_labels(candidate: Candidate, survey: Survey) -> Clues:
    predicted, scores = candidate.predicted, candidate.scores
    if predicted is None or not scores or not all(column.numeric for column in scores):
        return
    first, rank = scores[0], _score_rank(scores[0], survey)
    sure_of_score = (rank == 2 and first.fractional) or (rank == 1 and first.probability)
    if candidate.kind is Kind.CONFIDENCE:
        if words.is_named_after(first.name, predicted.name):
            points = 3
        elif sure_of_score or rank == 2:
            points = 0
        else:
            points = -5
        yield Clue("scores", points, msg("it goes with whichever class was predicted"))
        return
    together = _scores_against(predicted, candidate, survey)
    if _gives(predicted, candidate, survey):
        # It may also be the truth of a perfect model, so this makes a rival of another truth only if the model fits it.
        fit = _scores_against(candidate.truth, candidate, survey)
        rival = predicted.may_be_answer and fit.beats_chance and fit.enough_rows
        yield Clue("predicted", 4.5 if rival else 2, msg("the scores give these labels"))
    elif candidate.kind is Kind.LONE and survey.once(agreement.is_confidence, first, predicted):
        yield Clue("scores", -4, msg("it is high whichever class was predicted"))
    elif together.at_chance or _are_other_shares(candidate, survey):
        yield Clue("scores", -25, msg("it has nothing to do with the predicted labels"))
    elif not words.says_predicted(predicted.name):
        yield Clue("predicted", -5, msg("the scores do not give these labels"))
    elif candidate.kind is Kind.LONE and not sure_of_score and not (rank and together.is_close):
        yield Clue("scores", -8, msg("it does not give the predicted labels"))


def _are_other_shares(candidate: Candidate, survey: Survey) -> bool:
    """Features may add up too, or be as many as the classes."""
    if candidate.kind is not Kind.BY_CLASS or _score_rank(candidate.scores[0], survey) == 2:
        return False
    return len(candidate.scores) > 1 and not survey.once(_name_the_classes, candidate.scores, candidate.truth)


def _gives(labels: Column, candidate: Candidate, survey: Survey) -> bool:
    if not all(column.numeric for column in candidate.scores):
        return False
    if candidate.kind is Kind.BY_CLASS and survey.once(agreement.top_gives, labels, candidate.scores):
        return True
    return survey.once(agreement.threshold_gives, labels, survey.once(agreement.margin_of, candidate.scores))


def _scores_against(labels: Column, candidate: Candidate, survey: Survey) -> Agreement:
    if not all(column.numeric for column in candidate.scores):
        return Agreement()
    if len(labels.labels) == 2:
        return survey.once(agreement.ranking, labels, survey.once(agreement.margin_of, candidate.scores))
    top = survey.once(agreement.top_classes, candidate.scores, labels) if candidate.kind is Kind.BY_CLASS else None
    return survey.once(agreement.matching, labels, top) if top else Agreement()


def _regression(candidate: Candidate, survey: Survey) -> Clues:
    if candidate.kind is not Kind.LONE:
        return
    truth, score = candidate.truth, candidate.scores[0]
    quantities = survey.once(_quantities, survey)
    if truth in quantities:
        if score.probability and not truth.unit_range:
            yield Clue("scores", -6, msg("a probability is no estimate of a quantity"))
        elif is_usable(truth) and survey.once(agreement.estimates, score, truth):
            yield Clue("scores", -5, msg("it estimates the quantity in “{column}”", column=truth.name))
    elif truth.truth_rank < 2:
        estimated = [column.name for column in quantities if survey.once(agreement.estimates, score, column)]
        if estimated:
            yield Clue("scores", -10, msg("it estimates the quantity in “{column}”", column=estimated[0]))


def _estimate_of_another_column(candidate: Candidate, survey: Survey) -> Clues:
    """A regression's `pred` may stand beside the classes that were cut from it. It can only be a score for two."""
    if candidate.kind is not Kind.CONFIDENCE and (candidate.kind is not Kind.LONE or len(candidate.truth.labels) <= 2):
        return
    score = candidate.scores[0]
    if not score.probability and not words.says_score(score.name):
        for column in survey.without([score.name, candidate.truth.name]):
            if column.fractional and not is_output(column) and survey.once(agreement.estimates, score, column):
                yield Clue("scores", -12, msg("it estimates the quantity in “{column}”", column=column.name))
                return


def _quantities(survey: Survey) -> list[Column]:
    """Columns that are named as a truth is, and hold more numbers than one score could stand for."""
    aimed_at = survey.once(targets, survey)
    named = (column for column in survey.without() if column.truth_rank > 1 or column in aimed_at)
    return [column for column in named if column.scalar and (not column.label_like or len(column.labels) > 20)]


def _names_together(candidate: Candidate, survey: Survey) -> Clues:
    truth = candidate.truth
    if not is_usable(truth):
        return
    namesakes = [output for output in candidate.outputs[:2] if words.is_named_after(output.name, truth.name)]
    if namesakes:
        # `forest` beside `forest_prob` is the model's answer, unless other such pairs show it to be a perfect model.
        pairs = [(namesakes[0], truth), *survey.once(outputs_by_target, survey).items()]
        if not all(survey.once(_is_answer_of, labels, score) for score, labels in pairs):
            yield Clue("truth", 4, msg("an output is named after it"))
    elif any(words.shares_subject(output.name, truth.name) for output in candidate.outputs[:2]):
        yield Clue("truth", 2, msg("its name is like an output’s"))


def _is_answer_of(labels: Column, score: Column) -> bool:
    return score.fractional and (agreement.is_confidence(score, labels) or agreement.threshold_gives(labels, score))


def _signature(candidate: Candidate, survey: Survey) -> Clues:
    truth, predicted = candidate.truth, candidate.predicted
    signature = next((each for each in SIGNATURES if each.fits(candidate, survey)), None) if predicted else None
    if signature is None or predicted is None or not is_usable(truth):
        return
    # A column may have been added since, so a place counts for less than another column's name.
    named = (column for column in survey.without([truth.name, predicted.name]) if column.truth_rank > 1)
    if signature.truth is None and truth.truth_rank < 2 and any(agreement.shares_classes(predicted, c) for c in named):
        return
    fit = survey.once(agreement.matching, truth, predicted)
    if fit.effect >= 0 or not fit.beats_chance:
        points = 12 if signature.tells_truth else 8
        yield Clue("truth", points, msg("{tool} writes its output in this way", tool=signature.tool))


def _fit(candidate: Candidate, survey: Survey) -> Clues:
    """Features go with the scores too, so agreement counts for little. Its proven lack counts for more."""
    truth, judged = candidate.truth, candidate.judged
    if judged is None or not is_usable(truth):
        return
    by_labels = judged is candidate.predicted
    found = survey.once(agreement.matching, truth, judged) if by_labels else _scores_against(truth, candidate, survey)
    if found.beats_chance and found.effect < 0 and by_labels:
        yield Clue("truth", -2, msg("the model is worse than chance on it"))
    elif found.beats_chance:
        points = BEST_PERFORMANCE * round(abs(found.effect), 6)
        yield Clue("truth", points, msg("the model beats chance on it"), performance=True)
    elif words.is_named_after(judged.name, truth.name):
        return  # they belong together, however poor the model is
    elif found.at_chance and is_output(judged):
        yield Clue("truth", -2 if truth.truth_rank > 1 else -3, msg("the model is no better than chance on it"))
    elif found.at_chance:
        role: Role = "predicted" if by_labels else "scores"
        yield Clue(
            role, -10 if candidate.kind is Kind.BY_CLASS else -3, msg("it is no better than chance on the truth")
        )


def _own_answer(candidate: Candidate, survey: Survey) -> Clues:
    """A model's own answer often goes by the name `label` or `class`."""
    truth = candidate.truth
    if candidate.predicted or not candidate.scores or truth.truth_rank == 3 or not is_usable(truth):
        return
    score = candidate.scores[0]
    if candidate.kind is Kind.LONE and survey.once(_is_confidence_in, score, truth, survey):
        yield Clue("truth", -12, msg("the score seems to be the model’s confidence in it"))
    elif _gives(truth, candidate, survey):
        yield Clue("truth", -1, msg("the scores give exactly these classes, as they would the model’s own answer"))


def _is_confidence_in(score: Column, label: Column, survey: Survey) -> bool:
    if label.name.casefold() != "label" or survey.once(answer_columns, survey):
        return False
    named = score.name.casefold() == "confidence" or all(map(words.is_pipeline_class, label.labels.values()))
    if len(label.labels) > 2:
        return named and score.probability
    return named and len(score.values) >= 8 and agreement.is_confidence(score, label)


def _answers_passed_over(candidate: Candidate, survey: Survey) -> Clues:
    """Where the predicted labels are in other words than the truth, neither their confidence nor a feature will do."""
    truth = candidate.truth
    answers = [column for column in survey.once(answer_columns, survey) if column is not truth]
    if candidate.kind is not Kind.LONE or candidate.predicted or not answers or words.says_verdict(truth.name):
        return
    score = candidate.scores[0]
    if any(survey.once(agreement.threshold_gives, answer, score) for answer in answers):
        return
    if not words.score_rank(score.name):
        yield Clue("scores", -12, msg("it does not give the predicted labels"))
    elif words.says_confidence(score.name):
        surer_truth = any(other.truth_rank > max(1, truth.truth_rank) for other in survey.without())
        if surer_truth or not _scores_against(truth, candidate, survey).beats_chance:
            yield Clue("scores", -20, msg("it seems to be the confidence in labels that are not used"))


_WEIGHINGS = (
    _predicted_labels,
    _scores,
    _class_scores,
    _scores_beside_labels,
    _answers_passed_over,
    _regression,
    _estimate_of_another_column,
    _names_together,
    _signature,
    _fit,
    _own_answer,
)
