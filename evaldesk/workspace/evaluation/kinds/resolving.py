"""The one place that decides which kind of evaluation a workspace has."""

from typing import Any

from evaldesk.core.data.predictions import Outputs, Predictions
from evaldesk.core.metrics.terms import Terms
from evaldesk.errors import InputError
from evaldesk.load.loaded import Loaded, Model
from evaldesk.messages import msg
from evaldesk.workspace.evaluation.kinds.base import Evaluation, Scored
from evaldesk.workspace.evaluation.kinds.many_class import ManyClassCounts, ManyClassScores
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels, one_label
from evaldesk.workspace.evaluation.kinds.positive import has_score_for, place_of_label, positive_class
from evaldesk.workspace.evaluation.kinds.two_class import TwoClassCounts
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores
from evaldesk.workspace.evaluation.stages import MOST_MODELS
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store


def evaluation_of(workspace: Workspace, store: Store) -> Evaluation:
    """Reads the source, unless the store has it, and works out nothing more."""
    return of_model(workspace, store, store.opened(workspace), 0)


def of_model(workspace: Workspace, store: Store, first: Loaded, model: int) -> Evaluation:
    if first.label_names:
        return _of_labels(workspace, store, first)
    loaded = first
    which: dict[str, Any] = {"model": model}
    compared = first.models[model] if model else Model("")
    if compared.file and compared.is_unpaired:
        loaded, which["first_file"] = compared.file, first
    data = loaded.data
    if isinstance(data, Predictions):
        outputs = data.outputs if compared.rival is None else data.rivals[compared.rival]
    else:
        outputs = Outputs()
    positive = positive_class(first, workspace.positive)
    if positive:
        kind = TwoClassScores if has_score_for(positive, outputs) else TwoClassCounts
        return kind(workspace, store, loaded, positive, **which)
    if outputs.class_scores or (outputs.by_confidence and outputs.score):
        return ManyClassScores(workspace, store, loaded, **which)
    if outputs.score and outputs.predicted is None:
        raise InputError(msg("“{name}” has a score for one class only. Name that with --positive.", name=compared.name))
    return ManyClassCounts(workspace, store, loaded, **which)


def _of_labels(workspace: Workspace, store: Store, loaded: Loaded) -> Evaluation:
    if workspace.positive is None:
        return ManyLabels(workspace, store, loaded)
    return one_label(workspace, store, loaded, place_of_label(workspace.positive, loaded))


def prepared(workspace: Workspace, store: Store) -> Evaluation:
    """An evaluation whose matrix is there. A workspace that has none is refused here, before it is shown."""
    evaluation = evaluation_of(workspace, store)
    _refuse_unfit_models(evaluation)
    _refuse_unfit_methods(evaluation)
    evaluation.refuse_unfit_settings()
    _ = evaluation.observed, evaluation.matrix, evaluation.rows_used  # asking is what works them out
    _ = evaluation.observed_rows, evaluation.clusters, evaluation.terms, evaluation.usual_keys
    return evaluation


def _refuse_unfit_methods(evaluation: Evaluation) -> None:
    terms = evaluation.workspace.terms
    if evaluation.is_sampled and (terms.interval_method, terms.ratio_method) != (
        Terms.interval_method,
        Terms.ratio_method,
    ):
        raise InputError(
            msg(
                "Clopper–Pearson intervals and the log method hold only for independent rows that all count alike, "
                "and so not with a weight or a cluster. Choose the usual intervals."
            )
        )


def _refuse_unfit_models(first: Evaluation) -> None:
    if len(first.models) > MOST_MODELS:
        raise InputError(msg("At most {limit} models can be compared at once.", limit=MOST_MODELS))
    for other in map(first.for_model, range(1, len(first.models))):
        if first.workspace.second_line is not None and not isinstance(other, Scored):
            raise InputError(
                msg("A second line (--review) needs scores, and the model “{name}” has none.", name=other.model_name)
            )
