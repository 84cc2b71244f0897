"""The one place that decides which kind of evaluation a workspace has."""

from evaldesk.core.data.predictions import Predictions
from evaldesk.load.loaded import Loaded
from evaldesk.workspace.evaluation.kinds.base import Evaluation
from evaldesk.workspace.evaluation.kinds.many_class import ManyClassCounts, ManyClassScores
from evaldesk.workspace.evaluation.kinds.positive import has_score_for, positive_class
from evaldesk.workspace.evaluation.kinds.two_class import TwoClassCounts
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store


def evaluation_of(workspace: Workspace, store: Store) -> Evaluation:
    """Reads the source, unless the store has it, and works out nothing more."""
    loaded = store.priced(workspace.source, workspace.reading, workspace.terms.amount_columns)
    positive = positive_class(loaded, workspace.positive)
    if positive is None:
        if _has_top_score(loaded):
            return ManyClassScores(workspace, store, loaded)
        return ManyClassCounts(workspace, store, loaded)
    if has_score_for(positive, loaded):
        return TwoClassScores(workspace, store, loaded, positive)
    return TwoClassCounts(workspace, store, loaded, positive)


def _has_top_score(loaded: Loaded) -> bool:
    return isinstance(loaded.data, Predictions) and bool(loaded.data.class_scores or loaded.reading.confidence)


def prepared(workspace: Workspace, store: Store) -> Evaluation:
    """An evaluation whose matrix is there. A workspace that has none is refused here, before it is shown."""
    evaluation = evaluation_of(workspace, store)
    evaluation.refuse_unfit_settings()
    _ = evaluation.observed, evaluation.matrix, evaluation.rows_used  # asking is what works them out
    _ = evaluation.observed_rows, evaluation.clusters, evaluation.terms
    return evaluation
