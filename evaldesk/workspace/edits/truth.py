"""Choosing another truth. In a file of several labels, each has outputs of its own, which must come with it."""

from collections.abc import Sequence
from dataclasses import replace

from evaldesk.load.words import tokens
from evaldesk.workspace.edits.reading import set_reading
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace


def counterpart(column: str, old_truth: str, new_truth: str, columns: Sequence[str]) -> str | None:
    """The column whose name differs from this one's as the truths' names do: `p_spam` for `p_rude`."""
    renamed = column.replace(old_truth, new_truth)
    if old_truth in column and renamed in columns and renamed != new_truth:
        return renamed

    own_words = set(tokens(column))
    old_words = set(tokens(old_truth))
    new_words = set(tokens(new_truth))
    if own_words.isdisjoint(old_words):
        return None
    must_lose = own_words & (old_words - new_words)
    may_gain = new_words - old_words

    def fits(other: str) -> bool:
        words = set(tokens(other))
        lost = own_words - words
        gained = words - own_words
        if words == own_words or lost != must_lose or not gained <= may_gain:
            return False
        return bool(gained) or not may_gain  # if the new truth has words of its own, the column needs one of them

    found = [other for other in columns if other not in (old_truth, new_truth) and fits(other)]
    return max(found, key=lambda other: len(new_words & set(tokens(other))), default=None)


def set_truth(evaluation: Evaluation, truth: str) -> Workspace:
    """Outputs that are named after the old truth give way to their counterparts, and the others stay."""
    old = evaluation.loaded.reading
    if old.class_scores and truth != old.truth:
        # Each of these columns is tied to a class of the old truth.
        return set_reading(evaluation, replace(old.without_roles().sampled_as(old), truth=truth))

    def follow(column: str) -> str:
        return counterpart(column, old.truth or "", truth, evaluation.loaded.columns) or column

    predicted = None if old.predicted == truth else old.predicted
    reading = replace(
        old,
        truth=truth,
        others=tuple(each for each in old.others if each.predicted != truth and (truth == old.truth or each.predicted)),
        ignore=old.ignore if truth == old.truth else (),
        scores=tuple(dict.fromkeys(follow(score) for score in old.scores if score)),
        predicted=follow(predicted) if predicted else predicted,
        confidence=follow(old.confidence) if old.confidence else old.confidence,
    )
    return set_reading(evaluation, reading)
