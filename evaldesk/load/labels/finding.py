"""Whether a table is multi-label output, and which output goes with each label's truth."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from evaldesk.errors import Doubt, InputError
from evaldesk.load import words
from evaldesk.load.labels.lists import SEPARATORS, listed_labels
from evaldesk.load.loaded import Notice
from evaldesk.load.roles.columns.outputs import is_output
from evaldesk.load.roles.columns.survey import Column, Survey, sums_to_one
from evaldesk.load.roles.given import class_entries
from evaldesk.load.source import ModelColumns, Reading
from evaldesk.load.tables.table import Table, name_key
from evaldesk.messages import msg, quoted


def reading_of_labels(survey: Survey, given: Reading) -> Reading | None:
    """With each entry as TRUTH=OUTPUT, or else a column of lists and each label's score. None for one truth."""
    if given.labels:
        entries = [split_entry(survey.table, entry) for entry in given.labels]
        if len(entries) == 1:
            return _of_lists(survey, given, *entries[0]) or _refuse_unpaired(survey, [entries[0][0]])
        return _with_pairs(given, _paired(survey, entries))
    if given.truth:
        return _of_lists(survey, given, given.truth) if _lists_labels(survey, survey[given.truth]) else None
    if given.has_outputs():
        return None
    pairs = _pairs_by_name(survey)
    paired = {name for pair in pairs.items() for name in pair}
    truths = [each for each in survey.without(paired) if words.truth_rank(survey.table.own_name(each.name)) > 1]
    if any(column.label_like and not _lists_labels(survey, column) for column in truths):
        return None
    if len(pairs) > 1:
        return _with_pairs(given, pairs)
    lists = [column for column in survey.without() if _lists_labels(survey, column) and not is_output(column)]
    lists = [column for column in lists if column in truths] or lists
    return _of_lists(survey, given, lists[0].name) if len(lists) == 1 and not pairs else None


def split_entry(table: Table, entry: str) -> tuple[str, str | None]:
    """`TRUTH` or `TRUTH=OUTPUT` as columns."""
    ((truth, last),) = class_entries(table, [entry])
    return (last, None) if truth is None else (table.find(truth), last)


def _with_pairs(given: Reading, pairs: dict[str, str]) -> Reading:
    entries = tuple(f"{truth}={output}" for truth, output in pairs.items())
    return replace(given.of_model(ModelColumns()), truth=None, labels=entries)


def _lists_labels(survey: Survey, column: Column) -> bool:
    return column.may_hold_lists and (column.multi_label or _joins_scored_labels(survey, column))


def _joins_scored_labels(survey: Survey, column: Column) -> bool:
    """`rude|spam` might be a class, but not where each part has a score, and those are no distribution."""
    if not any(sign in name for name in column.labels.values() for sign in SEPARATORS) or not column.label_like:
        return False
    parts = list(listed_labels(survey.table, survey.table.sample[column.name]).has)
    scores = [survey[name] for name in _by_pattern(survey, parts).values()]
    return len(scores) > 1 and all(each.fractional for each in scores) and not sums_to_one(scores)


def _is_yes_or_no(column: Column) -> bool:
    """A third value, such as −1 for “not rated”, is refused by name when the rows are read."""
    if column.fractional or column.listed or not 0 < len(column.labels) <= 3:
        return False
    return all(map(words.polarity, column.labels))


def _about(name: str) -> tuple[str, ...]:
    """The label that a column's name speaks of: `spam` for `p_spam`, `true_spam` and `is_spam`."""
    own = (token for token in words.subject(name) if token not in ("is", "has"))
    return tuple(
        token
        for token in own
        if not (words.says_predicted(token) or words.truth_rank(token) == 3 or words.score_rank(token) == 2)
    )


def _pairs_by_name(survey: Survey) -> dict[str, str]:
    """For each truth that has one, its output: a score rather than a predicted label."""
    by_subject = defaultdict(list)
    for column in survey.without():
        by_subject[_about(survey.table.own_name(column.name))].append(column)
    by_subject.pop((), None)
    pairs = {}
    for columns in by_subject.values():
        truths = [each for each in columns if len(columns) > 1 and not is_output(each) and _is_yes_or_no(each)]
        truths = [each for each in truths if len(truths) == 1 or words.truth_rank(each.name) == 3]
        if len(truths) == 1 and (output := _output_among([each for each in columns if each is not truths[0]])):
            pairs[truths[0].name] = output
    return pairs


def _output_among(columns: Sequence[Column]) -> str | None:
    scores = [each for each in columns if each.scalar and each.fractional and (is_output(each) or each.probability)]
    scores = [each for each in scores if each.probability] or scores
    found = scores or [each for each in columns if _is_yes_or_no(each)]
    return found[0].name if len(found) == 1 else None


def _paired(survey: Survey, entries: Sequence[tuple[str, str | None]]) -> dict[str, str]:
    """Where both of two joined files have a name, the user may mean the other file's column."""
    by_name = _pairs_by_name(survey)
    truth_of = {output: truth for truth, output in by_name.items()}
    by_pattern = _by_pattern(survey, [truth for truth, output in entries if output is None])
    pairs = {}
    for truth, output in entries:
        if output is None and truth in truth_of and survey.table.own_name(truth_of[truth]) == truth:
            truth = truth_of[truth]
        pairs[truth] = output or by_name.get(truth) or by_pattern.get(truth, "")
    if unpaired := [truth for truth, output in pairs.items() if not output]:
        _refuse_unpaired(survey, unpaired)
    if len({*pairs, *pairs.values()}) < 2 * len(entries):
        raise InputError(msg("In --labels, a column is named twice."))
    return pairs


def _by_pattern(survey: Survey, labels: Sequence[str]) -> dict[str, str]:
    """Each label's column, where one set of numbers has all their names between the same start and end."""
    numbers = {name_key(each.name): each.name for each in survey.without() if each.scalar}
    keys = [name_key(label) for label in labels]
    found = []
    for name in numbers if keys else ():
        for place in re.finditer(re.escape(keys[0]), name):
            columns = [numbers.get(name[: place.start()] + key + name[place.end() :], "") for key in keys]
            if all(columns) and (columns != list(labels) or any(survey[each].fractional for each in columns)):
                found.append(columns)
    scores = [columns for columns in found if any(survey[each].fractional for each in columns)] or found
    return dict(zip(labels, scores[0], strict=True)) if len(scores) == 1 else {}


def _refuse_unpaired(survey: Survey, truths: Sequence[str]) -> NoReturn:
    fault = msg(
        "In “{name}”, nothing tells which output goes with {truths}.", name=survey.table.name, truths=quoted(truths, 5)
    )
    raise Doubt(msg("{fault} Pair them as in --labels TRUTH=SCORE.", fault=fault), fault, "labels", tuple(truths))


def _of_lists(survey: Survey, given: Reading, truth: str, output: str | None = None) -> Reading | None:
    """The output is another column of lists, or a score for each label."""
    if not survey[truth].may_hold_lists:
        raise InputError(msg("--labels takes two truths or more, or one column of lists. Give one truth with --truth."))
    bare = replace(given.of_model(ModelColumns(classes=given.classes)), truth=None)
    named = class_entries(survey.table, given.class_scores or given.scores)
    if output is None and len(named) > 1:
        return replace(bare, labels=(truth,), class_scores=given.class_scores or given.scores)
    output = output or next((column for _, column in named), given.predicted)
    if output is None:
        names = list(given.classes or listed_labels(survey.table, survey.table.read([truth]).to_series()).has)
        if scores := _by_pattern(survey, names):
            return replace(bare, labels=(truth,), class_scores=tuple(map("=".join, scores.items())))
        output = _listed_output(survey, truth)
    return None if output is None else replace(bare, labels=(f"{truth}={output}",))


def _listed_output(survey: Survey, truth: str) -> str | None:
    named = [each for each in survey.without([truth]) if each.may_hold_lists and is_output(each)]
    found = [each for each in named if each.listed and each.fractional] or named
    has_top_label_alone = any(words.says_confidence(each.name) and each.scalar for each in survey.without())
    return found[0].name if len(found) == 1 and not has_top_label_alone else None


def unpaired_notices(survey: Survey, given: Reading, used: Sequence[str]) -> tuple[Notice, ...]:
    """A slip in a name must not drop a label unseen. `used` are the columns of the labels that were found."""
    if given.labels or given.truth:
        return ()
    spare = survey.without([*used, *filter(None, given.sampling_columns)])
    outputs = [each.name for each in spare if each.scalar and each.fractional and _is_named_as_output(each)]
    truths = [each.name for each in spare if not is_output(each) and _is_yes_or_no(each)]
    if not (outputs and truths):
        return ()
    message = msg(
        "Not judged, since their names do not pair them: {columns}. If they are labels, use --labels TRUTH=SCORE.",
        columns=quoted([*truths[:4], *outputs[:4]]),
    )
    return (Notice("labels_unpaired", message),)


def _is_named_as_output(column: Column) -> bool:
    return is_output(column) or (column.probability and words.score_rank(column.name) > 0)
