"""Signs that a file has been read in another way than its author meant."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from evaldesk.core.data.labels import find_class
from evaldesk.core.data.pairing import better_pairing
from evaldesk.core.data.predictions import Predictions
from evaldesk.load.loaded import Loaded
from evaldesk.load.source import ModelColumns, Source
from evaldesk.messages import counted, first_few, quoted, tr
from evaldesk.present.scopes import ANY, MANY_CLASS, TEST_SET, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.column_roles import skipped_causes
from evaldesk.present.text.names import as_role, class_names, short
from evaldesk.present.warnings.caution import Caution
from evaldesk.workspace import edits
from evaldesk.workspace.edits.classes import names_in_file, set_no_answer
from evaldesk.workspace.evaluation import Evaluation, ManyClass, TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.comparing.models import each_model
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.state import Bundled, Workspace

_MAY_GO_UNUSED = (
    "classes",
    "confidence",
    "ignore",
    "skip_unreadable",
    "sheet",
    "join_sheet",
    "encoding",
    "separator",
    "decimal",
)


@serves(ANY)
def labels_shifted(evaluation: Evaluation) -> Iterator[Caution]:
    """With a threshold, the same fault shows as reversed scores."""
    typed = evaluation.what_if or not isinstance(evaluation.workspace.source, Source | Bundled)
    if typed or evaluation.against_rest or isinstance(evaluation, TwoClassScores | ManyLabels):
        return
    matrix = evaluation.rows_matrix
    names = class_names(evaluation)
    if found := better_pairing(matrix):
        pairs = (
            tr("“{predicted}” → “{actual}”", predicted=names[predicted], actual=names[actual])
            for predicted, actual in found.true_class_of.items()
        )
        message = tr(
            "The predictions and the truth may name their classes differently. Accuracy is {accuracy}, and would be "
            "{better} if the predicted classes were read as: {pairs}.",
            accuracy=numbers.decimal(matrix.right / matrix.total),
            better=numbers.decimal(found.right / matrix.total),
            pairs=first_few(pairs, 5),
        )
        yield Caution("labels_shifted", message)


@serves(TWO_CLASS_SCORES)
def rest_as_negative(evaluation: TwoClassScores) -> Iterator[Caution]:
    data = evaluation.loaded.data
    if not evaluation.against_rest or not evaluation.loaded.reading.scores:
        return
    rest = [label for label in data.classes if label != evaluation.positive.label]
    message = tr(
        "The truth has {count} labels, so all of {rest} count as negative. "
        "If one of them means “unknown”, leave its rows out.",
        count=len(data.classes),
        rest=quoted(rest, 5),
    )
    remedies = [
        (tr("Leave out “{label}”", label=short(label, 16)), partial(edits.leave_out, label=label)) for label in rest
    ]
    yield Caution("rest_as_negative", message, remedies if len(remedies) == 2 else [])


def answers_of_no_class(evaluation: Evaluation) -> list[int]:
    """The classes that no row is of, and that only answers or the scores of a left-out class brought in."""
    data = evaluation.loaded.data
    if not (isinstance(evaluation, ManyClass) and isinstance(data, Predictions)) or evaluation.what_if:
        return []
    empty = np.flatnonzero(evaluation.unfiltered.answered_matrix.actual_totals == 0).tolist()
    if data.class_scores is None:
        return empty
    ignored = evaluation.loaded.ignored
    return [
        index for index in empty if find_class(ignored, names_in_file(evaluation, data.classes[index])[0]) is not None
    ]


@serves(MANY_CLASS)
def answers_outside_truth(evaluation: ManyClass) -> Iterator[Caution]:
    strangers = answers_of_no_class(evaluation)
    for model in (each_model(evaluation) or [evaluation]) if strangers else ():
        matrix = model.observed_rows
        given = [index for index in strangers if matrix.predicted_totals[index] and not matrix.actual_totals[index]]
        if not given:
            continue
        names = [evaluation.classes[index] for index in given]
        said = counted(
            "“{model}” gives {n:,} answer that no row truly is: {answers}. "
            "It counts as a mistake, and as a class in the macro precision and F1.",
            "“{model}” gives {n:,} answers that no row truly is: {answers}. "
            "They count as mistakes, and as classes in the macro precision and F1.",
            int(matrix.predicted_totals[given].sum()),
            model=model.model_name,
            answers=quoted((short(name, 30) for name in names), 5),
        )
        leave_out = partial(set_no_answer, labels=(*evaluation.loaded.reading.no_answer, *names))
        has_scores = model.predictions.class_scores is not None
        yield Caution(
            "answers_outside_truth", str(said), [] if has_scores else [(tr("Leave these rows out"), leave_out)]
        )


@serves(ANY)
def unused_options(evaluation: Evaluation) -> Iterator[Caution]:
    """The loader gives back the reading that it used, so whatever is missing there had no effect."""
    given = evaluation.workspace.reading
    used = evaluation.loaded.reading
    unused = [name for name in _MAY_GO_UNUSED if getattr(given, name) and not getattr(used, name)]
    test = evaluation.test if TEST_SET.covers(evaluation) else None
    if evaluation.workspace.test_sheet and test and not test.loaded.reading.sheet:
        unused.append("test_sheet")
    if evaluation.workspace.lower_is_positive and not (used.names_scores() or used.labels):
        unused.append("lower_is_positive")
    if given.no_answer and not (used.predicted or evaluation.models):
        unused.append("no_answer")
    if evaluation.workspace.terms.negatives_kept and evaluation.workspace.terms.prevalence:
        unused.append("prevalence")
    if evaluation.view.in_money and not (TWO_CLASS_SCORES.covers(evaluation) and evaluation.sweep_in_money):
        said = tr("The histogram is in rows: drawing it in money needs a cost by a column that has no negative amount.")
        yield Caution("option_unused", said, [(tr("Keep it in rows"), partial(edits.change_view, in_money=False))])
    if unused:
        options = ["--" + name.replace("_", "-") for name in unused]
        message = tr("These options do not apply to this data, and had no effect: {options}.", options=options)
        yield Caution("option_unused", message)


@serves(TWO_CLASS)
def positive_guessed(evaluation: TwoClass) -> Iterator[Caution]:
    if evaluation.workspace.positive is not None or not evaluation.loaded.positive_guessed:
        return
    positive, negative = class_names(evaluation)
    message = tr(
        "Nothing in the names says which class is positive, so “{label}” is a guess. Most metrics depend on it.",
        label=positive,
    )
    swap = partial(edits.set_positive, label=evaluation.positive.negative_label)
    confirm = partial(edits.set_positive, label=evaluation.positive.label)
    remedies = [(tr("Make “{label}” positive", label=short(negative, 16)), swap), (tr("That is right"), confirm)]
    yield Caution("positive_guessed", message, remedies)


def guessed_roles(loaded: Loaded) -> list[str]:
    read = loaded.reading
    columns = {"truth": [read.truth or ""], "scores": read.scores[:1], "predicted": [read.predicted or ""]}
    return [as_role(role, columns[role]) for role in loaded.unsupported]


@serves(ANY)
def columns_guessed(evaluation: Evaluation) -> Iterator[Caution]:
    read = evaluation.loaded.reading
    roles = guessed_roles(evaluation.loaded)
    if roles and not evaluation.workspace.reading.settled:
        message = tr("Guessed from the values alone, since the names do not say: {roles}.", roles=roles)
        yield Caution("columns_guessed", message, [(tr("That is right"), partial(edits.change, reading=read))])


@serves(ANY)
def notices(evaluation: Evaluation) -> Iterator[Caution]:
    """The loader's, but for those that the user has since answered."""
    filtered_by = {kept.split.column for kept in evaluation.workspace.filters}
    for notice in evaluation.loaded.notices:
        if notice.code == "groups_pooled" and notice.message.values["column"] in filtered_by:
            continue
        if notice.code == "labels_joined" and evaluation.loaded.reading.predicted:
            yield Caution(notice.code, str(notice.message), [(tr("Read them as many labels"), _as_many_labels)])
        elif (
            notice.code != "encoding_guessed" or notice.message.values["encoding"] != evaluation.loaded.reading.encoding
        ):
            yield Caution(notice.code, str(notice.message))
        elif evaluation.workspace.reading.encoding is None:
            confirmed = replace(evaluation.workspace.reading, encoding=evaluation.loaded.reading.encoding)
            remedy = (tr("That is right"), partial(edits.change, reading=confirmed))
            yield Caution(notice.code, str(notice.message), [remedy])


def _as_many_labels(evaluation: Evaluation) -> Workspace:
    read = evaluation.loaded.reading
    labels = (f"{read.truth}={read.predicted}",)
    return edits.set_reading(evaluation, replace(read.of_model(ModelColumns()), truth=None, labels=labels))


@serves(ANY)
def skipped_rows(evaluation: Evaluation) -> Iterator[Caution]:
    if evaluation.rows_skipped:
        message = counted(
            "{n:,} row was left out, and no metric counts it. {causes}.",
            "{n:,} rows were left out, and no metric counts them. {causes}.",
            evaluation.rows_skipped,
            causes="; ".join(skipped_causes(evaluation)),
        )
        yield Caution("rows_skipped", str(message))


@serves(TEST_SET)
def skipped_test_rows(evaluation: TwoClassScores) -> Iterator[Caution]:
    test = evaluation.test
    if test and test.rows_skipped:
        facts = {"count": numbers.count(test.rows_skipped), "causes": "; ".join(skipped_causes(test))}
        yield Caution("rows_skipped", tr("Rows of the test set that were left out: {count} ({causes}).", **facts))
