"""The one switch for clinical use."""

from dataclasses import replace

from evaldesk.core.metrics.two_class import CLINICAL
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import View, Workspace

_CLINICAL_CURVES = ("roc", "prevalence", "decision")


def for_clinical_use(view: View, *, on: bool) -> View:
    """Each part can still be changed by itself afterwards."""
    wanted = View(clinical=True, metrics=CLINICAL, transposed=True, curves=_CLINICAL_CURVES) if on else View()
    return replace(view, clinical=on, metrics=wanted.metrics, transposed=wanted.transposed, curves=wanted.curves)


def is_switched_on(view: View) -> bool:
    """With its layout too, which the preset of metrics alone does not bring."""
    return view.clinical and view.transposed


def set_clinical(evaluation: Evaluation, on: bool) -> Workspace:
    return replace(evaluation.workspace, view=for_clinical_use(evaluation.view, on=on))
