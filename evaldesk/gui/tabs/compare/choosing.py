"""The menus that choose the compared models, and how their rows are paired."""

from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import entry
from evaldesk.load.source import ModelColumns, Source
from evaldesk.messages import tr
from evaldesk.present.scopes import TWO_CLASS
from evaldesk.workspace.edits import rivals
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores


def offer_models(services: Services, menu: QMenu) -> None:
    desk = services.desk
    evaluation = desk.evaluation
    for name, model in _columns(evaluation).items():
        entry(
            menu, name, partial(desk.apply, rivals.toggle_model, model), checked=rivals.is_compared(evaluation, model)
        )
    for place, file in enumerate(evaluation.workspace.comparing.files):
        entry(menu, file.source.name, partial(desk.apply, rivals.remove_file, place), checked=True)
    is_file = isinstance(evaluation.workspace.source, Source) and evaluation.has_rows
    entry(menu, tr("Another column…"), services.opener.choose_other_columns, enabled=is_file)


def _columns(evaluation: Evaluation) -> dict[str, ModelColumns]:
    """Those that are compared, and those that could be."""
    loaded = evaluation.loaded
    reading = loaded.reading
    found = {}
    if TWO_CLASS.covers(evaluation):
        own = evaluation.score.name if isinstance(evaluation, TwoClassScores) else None
        taken = (own, reading.truth, reading.predicted, reading.confidence, *reading.sampling_columns, reading.on)
        scores = (name for name in (*reading.scores, *loaded.kinds.fractions) if name not in taken)
        found = {name: ModelColumns(scores=(name,)) for name in scores}
    found |= rivals.other_class_scores(evaluation) | rivals.other_answers(evaluation)
    in_columns = [model.name for model in loaded.models if model.file is None]
    names = in_columns[len(in_columns) - len(reading.others) :]
    return found | dict(zip(names, reading.others, strict=True))


def offer_pairings(services: Services, menu: QMenu) -> None:
    evaluation = services.desk.evaluation
    comparing = evaluation.workspace.comparing

    def offer(text: str, key: str | None, *, unpaired: bool = False) -> None:
        choose = partial(services.desk.apply, rivals.set_comparing, key=key, unpaired=unpaired)
        entry(menu, text, choose, checked=(comparing.key, comparing.unpaired) == (key, unpaired))

    offer(tr("As is plain from the files"), None)
    for column in _shared_columns(evaluation):
        offer(tr("By “{column}”", column=column), column)
    offer(tr("Not at all"), None, unpaired=True)


def _shared_columns(evaluation: Evaluation) -> list[str]:
    free = evaluation.loaded.free_columns
    return [name for name in free if all(name in model.file.columns for model in evaluation.models if model.file)]
