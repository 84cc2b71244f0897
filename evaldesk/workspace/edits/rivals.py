"""Which models are compared: other columns, and other files."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from evaldesk.load.loaded import name_of_model
from evaldesk.load.source import ModelColumns, OtherFile
from evaldesk.workspace.edits.classes import following
from evaldesk.workspace.edits.model_thresholds import keeping_own_thresholds
from evaldesk.workspace.evaluation import Evaluation, Scored, TwoClassScores
from evaldesk.workspace.evaluation.stages import MOST_MODELS
from evaldesk.workspace.state import Workspace


def has_own_column(evaluation: Evaluation) -> bool:
    """Whether its score is one column. A confidence is no class's score."""
    if not isinstance(evaluation, TwoClassScores) or evaluation.label is not None:
        return False
    return evaluation.score.name in evaluation.loaded.columns and not evaluation.loaded.reading.confidence


def likely_rivals(evaluation: Evaluation) -> dict[str, ModelColumns]:
    """The columns that look like other models' outputs of the same kind. None once models are being compared."""
    if evaluation.models or evaluation.loaded.label_names:
        return {}
    if evaluation.loaded.kinds.class_sets:
        found = other_class_scores(evaluation)
    elif has_own_column(evaluation):
        found = {name: ModelColumns(scores=(name,)) for name in evaluation.loaded.kinds.outputs}
    else:
        found = {} if isinstance(evaluation, Scored) else other_answers(evaluation)
    return dict(islice(found.items(), MOST_MODELS - 1))


def other_class_scores(evaluation: Evaluation) -> dict[str, ModelColumns]:
    loaded = evaluation.loaded
    models = (ModelColumns(class_scores=columns, classes=loaded.reading.classes) for columns in loaded.kinds.class_sets)
    return {name_of_model(model, model.class_scores): model for model in models}


def other_answers(evaluation: Evaluation) -> dict[str, ModelColumns]:
    reading = evaluation.loaded.reading
    taken = (reading.truth, *reading.sampling_columns, None if isinstance(evaluation, Scored) else reading.predicted)
    return {name: ModelColumns(predicted=name) for name in evaluation.loaded.kinds.answers if name not in taken}


def compare_likely_rivals(evaluation: Evaluation) -> Workspace:
    rivals = likely_rivals(evaluation)
    if isinstance(evaluation, TwoClassScores) and all(model.scores for model in rivals.values()):
        return set_models(evaluation, (evaluation.score.name, *rivals))
    return _with_columns(evaluation, tuple(rivals.values()))


def set_models(evaluation: Evaluation, scores: tuple[str, ...]) -> Workspace:
    """Compare other score columns with the one on show, which keeps its threshold and its positive class."""
    reading = replace(evaluation.loaded.reading.without_scores(), scores=scores)
    in_file = {name: label for label, name in evaluation.loaded.renamed.items()}
    positive = in_file.get(evaluation.classes[0], evaluation.classes[0])
    return keeping_own_thresholds(evaluation, replace(evaluation.workspace, reading=reading, positive=positive))


def is_compared(evaluation: Evaluation, model: ModelColumns) -> bool:
    reading = evaluation.loaded.reading
    return model in reading.others or any(name in reading.scores[1:] for name in model.scores)


def toggle_model(evaluation: Evaluation, model: ModelColumns) -> Workspace:
    reading = evaluation.loaded.reading
    if model in reading.others:
        return _with_columns(evaluation, tuple(each for each in reading.others if each != model))
    if model.scores and isinstance(evaluation, TwoClassScores) and has_own_column(evaluation):
        others = [name for name in reading.scores[1:] if name not in model.scores]
        added = () if is_compared(evaluation, model) else model.scores
        return set_models(evaluation, (evaluation.score.name, *others, *added))
    return _with_columns(evaluation, (*reading.others, model))


def _with_columns(evaluation: Evaluation, others: tuple[ModelColumns, ...]) -> Workspace:
    reading = replace(evaluation.loaded.reading, others=others)
    return _beside_the_first(evaluation, replace(evaluation.workspace, reading=reading))


def add_files(evaluation: Evaluation, files: Sequence[OtherFile]) -> Workspace:
    return set_comparing(evaluation, files=(*evaluation.workspace.comparing.files, *files))


def remove_file(evaluation: Evaluation, place: int) -> Workspace:
    files = evaluation.workspace.comparing.files
    if len(files) == 1:
        return set_comparing(evaluation, files=(), key=None, unpaired=False)
    return set_comparing(evaluation, files=files[:place] + files[place + 1 :])


def set_comparing(evaluation: Evaluation, **fields: Any) -> Workspace:
    workspace = evaluation.workspace
    return _beside_the_first(evaluation, replace(workspace, comparing=replace(workspace.comparing, **fields)))


def _beside_the_first(evaluation: Evaluation, workspace: Workspace) -> Workspace:
    """Another model may bring classes of its own."""
    return keeping_own_thresholds(evaluation, following(evaluation, workspace))
