"""What the source bar's three dropdowns offer, and the edit that choosing a score makes."""

from dataclasses import dataclass, replace
from typing import Literal

from evaldesk.load.loaded import Loaded
from evaldesk.messages import tr
from evaldesk.present.scopes import TWO_CLASS_SCORES
from evaldesk.present.text.names import class_name
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

_OUTPUT_ROLES = {"scores", "predicted", "class_scores"}


@dataclass(frozen=True)
class Choices:
    options: list[tuple[str, object]]  # each value under its name
    current: object
    guessed: bool  # nothing in the names supports the current value, and the user has not confirmed it


@dataclass(frozen=True)
class ModelOutput:
    """An entry of the Score dropdown: a column, and what it is read as."""

    read_as: Literal["score", "labels", "class_scores"]
    column: str = ""


def set_model_output(evaluation: Evaluation, output: ModelOutput) -> Workspace:
    if output.read_as == "class_scores":  # offered only while it is the current one
        return evaluation.workspace
    reading = evaluation.loaded.reading
    others = (model for model in reading.others if output.column not in (*model.scores, model.predicted))
    reading = replace(reading, others=tuple(others))
    if output.read_as == "labels":
        return edits.set_reading(evaluation, replace(reading.without_scores(), predicted=output.column))
    other_models = [name for name in reading.scores[1:] if name != output.column]
    predicted = None if reading.predicted == output.column else reading.predicted
    changed = replace(reading.without_scores(), scores=(output.column, *other_models), predicted=predicted)
    return edits.set_reading(evaluation, changed)


def truth_choices(evaluation: Evaluation) -> Choices:
    return Choices(
        options=[(name, name) for name in _label_columns(evaluation)],
        current=evaluation.loaded.reading.truth,
        guessed="truth" in _guessed_roles(evaluation),
    )


def score_choices(evaluation: Evaluation) -> Choices:
    reading = evaluation.loaded.reading
    options: list[tuple[str, object]] = []
    if reading.class_scores or reading.confidence:
        current = ModelOutput("class_scores")
        options.append((_class_scores_name(evaluation), current))
    elif reading.scores:
        current = ModelOutput("score", reading.scores[0])
    else:
        current = ModelOutput("labels", reading.predicted or "")
    for name in evaluation.loaded.columns:
        output = current if name == current.column else _likeliest_output(evaluation.loaded, name)
        if output and name != reading.truth:
            options.append((name, output))
    return Choices(options, current, guessed=bool(_OUTPUT_ROLES & _guessed_roles(evaluation)))


def _likeliest_output(loaded: Loaded, column: str) -> ModelOutput | None:
    """Each column is offered once. The import dialog can read it the other way."""
    if column == loaded.reading.predicted or column in loaded.kinds.answers:
        return ModelOutput("labels", column)
    return ModelOutput("score", column) if column in loaded.kinds.numbers else None


def positive_choices(evaluation: Evaluation) -> Choices:
    if labels := evaluation.loaded.label_names:
        return Choices([(tr("All labels"), None), *((name, name) for name in labels)], evaluation.positive_label, False)
    classes = evaluation.loaded.data.classes
    options: list[tuple[str, object]] = [(class_name(evaluation, label), label) for label in classes]
    if len(classes) > 2:
        options.insert(0, (tr("All classes"), None))
    guessed = evaluation.loaded.positive_guessed and evaluation.workspace.positive is None
    return Choices(options, evaluation.positive_label, guessed=guessed)


def _label_columns(evaluation: Evaluation) -> list[str]:
    """The columns that could hold classes, in the file's order."""
    loaded = evaluation.loaded
    possible = {*loaded.kinds.labels, loaded.reading.truth, loaded.reading.predicted}
    return [name for name in loaded.columns if name in possible]


def _guessed_roles(evaluation: Evaluation) -> set[str]:
    return set() if evaluation.workspace.reading.settled else set(evaluation.loaded.unsupported)


def _class_scores_name(evaluation: Evaluation) -> str:
    if TWO_CLASS_SCORES.covers(evaluation) and evaluation.score.name:
        return tr("{column} (by class)", column=evaluation.score.name)
    return tr("one for each class")
