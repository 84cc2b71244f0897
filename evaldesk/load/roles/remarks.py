"""What is said about a reading: the reasons for it, the roles that no name supports, and what else there was."""

import math
from collections.abc import Sequence

import numpy as np

from evaldesk.load import words
from evaldesk.load.loaded import Notice, Reasons
from evaldesk.load.roles.candidate import Candidate, Kind
from evaldesk.load.roles.columns import agreement
from evaldesk.load.roles.columns.outputs import is_output
from evaldesk.load.roles.columns.survey import Column, Survey, stacked
from evaldesk.load.roles.evidence import NEAR_TIE, ScoredCandidate, clues_for
from evaldesk.load.roles.shapes import as_candidate
from evaldesk.load.source import Reading
from evaldesk.messages import msg, quoted


def reasons_for(survey: Survey, reading: Reading) -> tuple[Reasons, ...]:
    """The evidence on any reading, whether it was guessed or given: the weightiest first."""
    if reading.truth is None:
        return ()
    candidate = as_candidate(survey, reading)
    clues = sorted(clues_for(candidate, survey), key=lambda clue: -abs(clue.points))
    return tuple(
        Reasons(
            candidate.kind.value if role == "scores" and candidate.kind else role,
            tuple(column.name for column in held),
            tuple(clue.reason for clue in clues if clue.role == role and clue.points >= 0),
            tuple(clue.reason for clue in clues if clue.role == role and clue.points < 0),
        )
        for role, held in candidate.columns.items()
        if held
    )


def is_named(candidate: Candidate) -> bool:
    if candidate.kind is Kind.BY_CLASS and candidate.score_class is None:
        return True
    return any(_supports(column, candidate.truth) for column in candidate.outputs)


def _supports(output: Column, truth: Column) -> bool:
    if is_output(output) or words.score_rank(output.name) or words.is_named_after(output.name, truth.name):
        return True
    return truth.truth_rank == 3 and output.may_be_answer and output.label_like


def unsupported_roles(given: Reading, best: Candidate) -> tuple[str, ...]:
    truth, found = best.truth, []
    named_after = any(words.is_named_after(column.name, truth.name) for column in best.outputs)
    if given.truth is None and not truth.truth_rank and not named_after:
        found.append("truth")
    if not given.names_scores() and best.kind is Kind.LONE and not _supports(best.scores[0], truth):
        found.append("scores")
    labels = best.predicted if not given.predicted and best.judged is best.predicted else None
    if labels and not _supports(labels, truth) and not labels.may_be_answer:
        found.append("predicted")
    return tuple(found)


def confidence_notices(best: Candidate) -> list[Notice]:
    if len(best.truth.labels) != 2 or not best.predicted or not agreement.is_confidence(best.scores[0], best.predicted):
        return []
    message = msg(
        "“{score}” looks like the confidence in the class that “{predicted}” names, not like one class’s score.",
        score=best.scores[0].name,
        predicted=best.predicted.name,
    )
    return [Notice("score_is_confidence", message)]


def other_models(best: Candidate, own: Sequence[ScoredCandidate]) -> list[Notice]:
    """Named outputs that would have been judged if these were not there."""
    if best.judged is None or best.kind is Kind.CONFIDENCE:
        return []
    alone = next((each.points for each in own if each.candidate == Candidate(best.truth, best.predicted)), -math.inf)
    seen, others = set(best.outputs), []
    for each in own:
        other = each.candidate
        if best.scores:
            comparable = other.predicted is best.predicted and each.points > alone and _is_scored_alike(best, other)
        else:
            comparable = each.performance > 0 if other.scores else each.points > alone - 2 * NEAR_TIE
        columns = other.scores or other.outputs
        if comparable and seen.isdisjoint(columns) and is_named(Candidate(best.truth, None, other.kind, columns)):
            seen.update(columns)
            others.append(columns[0].name)
    if not others:
        return []
    message = msg(
        "“{chosen}” is being judged. The file also has {others}.", chosen=best.judged.name, others=quoted(others, 10)
    )
    return [Notice("other_models", message)]


def _is_scored_alike(best: Candidate, other: Candidate) -> bool:
    """Another model's scores, and not the logits that these came from."""
    if other.kind not in (Kind.LONE, Kind.BY_CLASS) or not other.scores[0].numeric:
        return False
    if other.kind is Kind.LONE and (len(best.truth.labels) > 2 or words.says_confidence(other.scores[0].name)):
        return best.kind is Kind.LONE
    if other.scores[0].probability or not best.scores[0].probability:
        return True
    if len(best.truth.labels) > 2:
        return False
    ranks = stacked([agreement.margin_of(each.scores) for each in (other, best)])
    return bool((np.diff(ranks[np.lexsort(ranks.T[::-1]), 1]) < 0).any())
