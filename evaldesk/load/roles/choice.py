"""Choosing among the proposed readings: the best wins, and a near tie is a question."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evaldesk.errors import InputError
from evaldesk.load.loaded import Notice
from evaldesk.load.roles import not_predictions, questions, remarks
from evaldesk.load.roles.candidate import Candidate
from evaldesk.load.roles.columns.agreement import matching
from evaldesk.load.roles.columns.survey import Column, Survey
from evaldesk.load.roles.count import guess_count, pooling_notices
from evaldesk.load.roles.evidence import BEST_PERFORMANCE, NEAR_TIE, ScoredCandidate, clues_for, is_usable
from evaldesk.load.roles.shapes import propose
from evaldesk.load.source import Reading
from evaldesk.messages import msg

_PLAUSIBLE = 2 * NEAR_TIE  # where a question must be asked anyway, it offers the truths within so many points
_WELL_SUPPORTED = 4  # points for a truth
_POOR_FIT = 0.5 * BEST_PERFORMANCE
_FAR_BETTER = 0.2 * BEST_PERFORMANCE
_MOST_READ_IN_FULL = 12  # among more rivals for the truth, the sample must do


@dataclass(frozen=True)
class Choice:
    """The likeliest reading. `obstacle` is the question or the refusal that stands in its way, if any does."""

    reading: Reading
    obstacle: InputError | None = None
    unsupported: tuple[str, ...] = ()  # the fields that were guessed with no support in the names
    notices: tuple[Notice, ...] = ()


def choose(survey: Survey, given: Reading) -> Choice:
    if given.truth is None and (refusal := not_predictions.table_of_metrics(survey)):
        return Choice(given, refusal)
    scored = _scored(survey, given)
    rivals = _tied_truths(scored)
    if 1 < len(rivals) <= _MOST_READ_IN_FULL and survey.read_in_full(rivals):
        scored = _scored(survey, given)
        rivals = _tied_truths(scored)
    truths = _distinct(survey, rivals)
    own = [each for each in scored if truths and each.candidate.truth.name == truths[0].name]
    if not own or (given.truth is None and not max(own, key=lambda each: each.points).has_truth):
        return Choice(given, questions.no_truth(survey, given))
    # Of several models the first is judged, and not the one that does best.
    best = max(_near_best(own), key=lambda each: round(each.points - each.performance, 6)).candidate
    outputs = _rival_outputs(best, own) if not given.has_outputs() else []
    reading = (outputs[0] if outputs else best).filled_into(given)
    if len(truths) > 1 and best.outputs:
        offered = _distinct(survey, _tied_truths(scored, _PLAUSIBLE))
        return Choice(reading, questions.several_truths(survey, offered, outputs))
    if outputs:
        return Choice(reading, questions.several_outputs(survey, outputs))
    try:
        return _settled(survey, given, best, own)
    except InputError as refusal:
        return Choice(reading, refusal)


def _scored(survey: Survey, given: Reading) -> list[ScoredCandidate]:
    return [ScoredCandidate(candidate, clues_for(candidate, survey)) for candidate in propose(survey, given)]


def _near_best(scored: Sequence[ScoredCandidate], within: float = NEAR_TIE) -> list[ScoredCandidate]:
    best = max((each.points for each in scored), default=0)
    return [each for each in scored if best - each.points < within]


def _tied_truths(scored: Sequence[ScoredCandidate], within: float = NEAR_TIE) -> list[Column]:
    """The likeliest first."""
    tied = sorted(_near_best(scored, within), key=lambda each: -each.points)
    rivals = [each for each in scored if tied and _challenges(each, tied[0])]
    plausible = [each for each in tied if each.has_truth or each is tied[0]]
    return list(dict.fromkeys(each.candidate.truth for each in [*plausible, *rivals]))


def _challenges(other: ScoredCandidate, best: ScoredCandidate) -> bool:
    """A truth that little speaks for must not pass over one that has a telling name, or that fits far better."""
    own, rival = best.candidate, other.candidate
    if not best.has_truth or rival.judged is not own.judged or rival.truth in own.outputs:
        return False
    if len(rival.truth.labels) != len(own.truth.labels):
        return False
    named, rival_named = own.truth.truth_rank > 1, rival.truth.truth_rank > 1
    if rival_named and not named and best.truth_points < _WELL_SUPPORTED:
        return True
    far_better = best.performance < _POOR_FIT and best.performance + _FAR_BETTER < other.performance < BEST_PERFORMANCE
    return far_better and (rival_named or not named)


def _distinct(survey: Survey, truths: Sequence[Column]) -> list[Column]:
    """Without those that cannot be judged while another can, and with a truth that is there twice once."""
    usable = [column for column in truths if is_usable(column)] or truths[:1]
    varied = [column for column in usable if len(column.labels) > 1 or column.truth_rank > 1] or usable
    kept: list[Column] = []
    for column in varied:
        if not any(survey.same_answer(earlier, column) for earlier in kept):
            kept.append(column)
    return kept


def _rival_outputs(best: Candidate, own: Sequence[ScoredCandidate]) -> list[Candidate]:
    """Where no name tells which column is the output: a reading for each that could be, the likeliest first.

    Those that fit the truth better than the best reading does are among them, unless they merely repeat it.
    """
    if remarks.is_named(best) or best.judged is None:
        return []
    tied = _near_best(own)
    fit = max(each.performance for each in tied)
    better = [each for each in own if fit < each.performance < BEST_PERFORMANCE and len(each.candidate.outputs) == 1]
    by_column: dict[Column | None, Candidate] = {}
    for each in sorted([*tied, *better], key=lambda each: (-each.performance, -each.points)):
        by_column.setdefault(each.candidate.judged, each.candidate)
    return list(by_column.values()) if len(by_column) > 1 else []


def _is_noise(survey: Survey, best: Candidate) -> bool:
    """Labels that nothing but their classes speaks for, as a variant's `alt` has those of its `ref`."""
    if best.predicted is None or best.scores or remarks.is_named(best):
        return False
    return survey.once(matching, best.truth, best.predicted).at_chance


def _settled(survey: Survey, given: Reading, best: Candidate, own: Sequence[ScoredCandidate]) -> Choice:
    reading = best.filled_into(given)
    if reading.confidence and not reading.predicted:
        raise InputError(msg("A confidence needs a column of predicted labels to go with it."))
    if not reading.has_outputs():
        not_predictions.refuse_truth(survey, best.truth)
        raise questions.no_output(survey, best.truth)
    if not given.has_outputs() and _is_noise(survey, best):
        raise questions.no_output(survey, best.truth)
    unsupported = remarks.unsupported_roles(given, best)
    if given.settled or not is_usable(best.truth):
        return Choice(reading, unsupported=unsupported)
    notices = remarks.confidence_notices(best) if given.scores else []
    if not given.has_outputs() and not given.confidence:
        not_predictions.refuse_outputs(survey, best)
        notices += remarks.other_models(best, own)
    if given.count is None:
        count, said = guess_count(survey, reading)
        reading, notices = replace(reading, count=count), notices + said
    return Choice(reading, None, unsupported, (*notices, *pooling_notices(survey, reading)))
