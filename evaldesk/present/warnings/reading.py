"""Signs that a file has been read in another way than its author meant."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from evaldesk.core.data.pairing import better_pairing
from evaldesk.load.source import Source
from evaldesk.messages import counted, first_few, tr
from evaldesk.present.scopes import ANY, TEST_SET, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.column_roles import skipped_causes
from evaldesk.present.text.names import as_role, class_names, short
from evaldesk.present.warnings.caution import Caution
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation, TwoClass, TwoClassScores
from evaldesk.workspace.state import Bundled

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
    if typed or evaluation.against_rest or TWO_CLASS_SCORES.covers(evaluation):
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
        rest=first_few((tr("“{name}”", name=label) for label in rest), 5),
    )
    remedies = [
        (tr("Leave out “{label}”", label=short(label, 16)), partial(edits.ignore_label, label=label)) for label in rest
    ]
    yield Caution("rest_as_negative", message, remedies if len(remedies) == 2 else [])


@serves(ANY)
def unused_options(evaluation: Evaluation) -> Iterator[Caution]:
    """The loader gives back the reading that it used, so whatever is missing there had no effect."""
    given = evaluation.workspace.reading
    used = evaluation.loaded.reading
    unused = [name for name in _MAY_GO_UNUSED if getattr(given, name) and not getattr(used, name)]
    test = evaluation.test if TEST_SET.covers(evaluation) else None
    if evaluation.workspace.test_sheet and test and not test.loaded.reading.sheet:
        unused.append("test_sheet")
    if evaluation.workspace.lower_is_positive and not used.names_scores():
        unused.append("lower_is_positive")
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


@serves(ANY)
def columns_guessed(evaluation: Evaluation) -> Iterator[Caution]:
    read = evaluation.loaded.reading
    columns = {"truth": [read.truth or ""], "scores": read.scores[:1], "predicted": [read.predicted or ""]}
    roles = [as_role(role, columns[role]) for role in evaluation.loaded.unsupported]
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
        if notice.code != "encoding_guessed" or notice.message.values["encoding"] != evaluation.loaded.reading.encoding:
            yield Caution(notice.code, str(notice.message))
        elif evaluation.workspace.reading.encoding is None:
            confirmed = replace(evaluation.workspace.reading, encoding=evaluation.loaded.reading.encoding)
            remedy = (tr("That is right"), partial(edits.change, reading=confirmed))
            yield Caution(notice.code, str(notice.message), [remedy])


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
