"""Comparing, in one step, every column that looks like another model's score."""

from evaldesk.workspace.edits.reading import set_models
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores
from evaldesk.workspace.evaluation.stages import MOST_MODELS
from evaldesk.workspace.state import Workspace


def has_own_column(evaluation: TwoClassScores) -> bool:
    """Other models can only be set beside a score that is one column. A confidence is no class's score."""
    return evaluation.model_name in evaluation.loaded.columns and not evaluation.loaded.reading.confidence


def likely_rivals(evaluation: Evaluation) -> tuple[str, ...]:
    """None once models are being compared."""
    if not isinstance(evaluation, TwoClassScores) or evaluation.models or not has_own_column(evaluation):
        return ()
    return evaluation.loaded.kinds.outputs[: MOST_MODELS - 1]


def compare_likely_rivals(evaluation: Evaluation) -> Workspace:
    assert isinstance(evaluation, TwoClassScores)
    return set_models(evaluation, (evaluation.model_name, *likely_rivals(evaluation)))
