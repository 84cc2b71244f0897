"""What stands in the way of comparing models fairly."""

from collections.abc import Iterator
from functools import partial

from evaldesk.load.loaded import Model
from evaldesk.messages import counted, tr
from evaldesk.present.scopes import MODELS
from evaldesk.present.serving import serves
from evaldesk.present.text.names import threshold_shown
from evaldesk.present.warnings.caution import Caution
from evaldesk.present.warnings.reading import guessed_roles
from evaldesk.present.warnings.results import scores_reversed
from evaldesk.workspace import edits
from evaldesk.workspace.edits.rivals import set_comparing
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores
from evaldesk.workspace.evaluation.comparing.comparison import Comparison
from evaldesk.workspace.evaluation.comparing.models import comparisons, each_model, missed_range


@serves(MODELS)
def other_truths(evaluation: Evaluation) -> Iterator[Caution]:
    for model in evaluation.models:
        if model.pairing and model.pairing.other_truths:
            pairing = model.pairing
            examples = [*pairing.examples, *(["…"] if pairing.other_truths > len(pairing.examples) else [])]
            said = counted(
                "“{model}” gives {n:,} row another truth than “{first}” does ({column}: {rows}). "
                "Both are judged by the truth of “{first}”.",
                "“{model}” gives {n:,} rows another truth than “{first}” does ({column}: {rows}). "
                "Both are judged by the truth of “{first}”.",
                pairing.other_truths,
                model=model.name,
                first=evaluation.model_name,
                column=pairing.key or tr("rows"),
                rows=examples,
            )
            unpair = (tr("Judge each by its own, unpaired"), partial(set_comparing, unpaired=True))
            yield Caution("truth_differs", str(said), [unpair])


@serves(MODELS)
def compared_models(evaluation: Evaluation) -> Iterator[Caution]:
    for model in each_model(evaluation):
        if model.review is None and (missed := missed_range(model)):
            said = tr(
                "The threshold {threshold} is outside the scores of “{model}”, which run from {low} to {high}, "
                "so that model gives every row the same answer.",
                threshold=threshold_shown(model),
                model=model.model_name,
                low=f"{missed[0]:.6g}",
                high=f"{missed[1]:.6g}",
            )
            yield Caution("threshold_out_of_range", said, [_own_threshold(model)] if model.model else [])
        elif _borrows_threshold(model):
            said = tr(
                "The scores of “{model}” are on another scale than those of “{first}”, so the threshold {threshold} "
                "does not mean the same for both. Give it its own (--model-threshold), or use a rule.",
                model=model.model_name,
                first=evaluation.model_name,
                threshold=threshold_shown(model),
            )
            yield Caution("threshold_of_other_scale", said, [_own_threshold(model)])
    for comparison in comparisons(evaluation):
        yield from _of_rows(comparison)
        yield from _of_own_file(comparison.model)


def _own_threshold(model: Evaluation) -> tuple[str, edits.Edit]:
    return tr("Give it its own threshold"), partial(edits.set_first_threshold, name=model.model_name)


def _borrows_threshold(model: Evaluation) -> bool:
    workspace = model.workspace
    if workspace.threshold is None or workspace.rule or model.model_name in dict(workspace.own_thresholds):
        return False
    return isinstance(model, TwoClassScores) and model.has_other_scale


@serves(MODELS)
def others_reversed(evaluation: Evaluation) -> Iterator[Caution]:
    for model in each_model(evaluation)[1:]:
        for caution in scores_reversed(model) if isinstance(model, TwoClassScores) else ():
            yield Caution(
                caution.code, tr("For the model “{name}”: {problem}", name=model.model_name, problem=caution.message)
            )


def _of_rows(comparison: Comparison[Evaluation]) -> Iterator[Caution]:
    model = comparison.model
    names = {"model": model.name, "first": comparison.first.model_name}
    if not comparison.is_paired and not comparison.first.workspace.comparing.unpaired:
        said = tr(
            "“{model}” does not seem to hold the rows of “{first}”, so they are compared unpaired, and a change may "
            "come from the rows. If a column does pair them, name it (--on).",
            **names,
        )
        yield Caution("models_unpaired", said)
    if comparison.gaps:
        message = counted(
            "“{model}” has no output for {n:,} row. It is compared with “{first}” on the other {shared:,}.",
            "“{model}” has no output for {n:,} rows. It is compared with “{first}” on the other {shared:,}.",
            comparison.gaps,
            shared=comparison.other.rows_used,
            **names,
        )
        yield Caution("model_gaps", str(message))
    if model.pairing and model.pairing.unmatched:
        message = counted(
            "“{model}” has {n:,} row that “{first}” lacks, and no metric counts it.",
            "“{model}” has {n:,} rows that “{first}” lacks, and no metric counts them.",
            model.pairing.unmatched,
            **names,
        )
        yield Caution("model_rows_unused", str(message))


def _of_own_file(model: Model) -> Iterator[Caution]:
    """What was assumed in reading it. The rows that a paired file leaves out are told of as its gaps."""
    if model.file is None:
        return
    remarks = [(notice.code, str(notice.message)) for notice in model.file.notices]
    if model.file.unsupported:
        roles = guessed_roles(model.file)
        guessed = tr("Guessed from the values alone, since the names do not say: {roles}.", roles=roles)
        remarks.append(("columns_guessed", guessed))
    if model.is_unpaired and (skipped := sum(each.count for each in model.file.skipped)):
        causes = [each.cause for each in model.file.skipped]
        remarks.append(("rows_skipped", tr("Rows left out: {count} ({causes}).", count=skipped, causes=causes)))
    for code, remark in remarks:
        yield Caution(code, tr("For the model “{name}”: {problem}", name=model.name, problem=remark))
