"""Choosing another truth. In a file of several labels, each has outputs of its own, which must come with it."""

from collections.abc import Sequence
from dataclasses import replace

from evaldesk.load.words import tokens
from evaldesk.workspace.edits.reading import set_reading
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace


def counterpart(column: str, old_truth: str, new_truth: str, columns: Sequence[str]) -> str | None:
    """The column whose name differs from this one's as the truths' names do: `p_spam` for `p_rude`."""
    if old_truth in column and (renamed := column.replace(old_truth, new_truth)) in columns and renamed != new_truth:
        return renamed
    own, old, new = set(tokens(column)), set(tokens(old_truth)), set(tokens(new_truth))

    def fits(other: str) -> bool:
        lost, gained = own - set(tokens(other)), set(tokens(other)) - own
        swapped = lost == own & (old - new) and gained <= new - old
        return swapped and bool(own & old) and bool(gained) == bool(new - old) and bool(lost or gained)

    found = [other for other in columns if other not in (old_truth, new_truth) and fits(other)]
    return max(found, key=lambda other: len(new & set(tokens(other))), default=None)


def set_truth(evaluation: Evaluation, truth: str) -> Workspace:
    """Outputs that are not named after the old truth stay, as a biomarker does when it is set against gender."""
    read = evaluation.loaded.reading

    def follow(column: str | None) -> str | None:
        return column and (counterpart(column, read.truth or "", truth, evaluation.loaded.columns) or column)

    reading = replace(
        read,
        truth=truth,
        ignore=read.ignore if truth == read.truth else (),
        scores=tuple(dict.fromkeys(filter(None, map(follow, read.scores)))),
        predicted=None if read.predicted == truth else follow(read.predicted),
        confidence=follow(read.confidence),
    )
    if read.class_scores and truth != read.truth:
        # Each of these columns is tied to a class of the old truth.
        reading = replace(read.without_roles(), truth=truth, count=read.count)
    return set_reading(evaluation, reading)
