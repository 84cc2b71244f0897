"""The toolbar: what is open, which columns are being judged, and how far slow work has come."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from evaldesk.core.metrics.values import Basis
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import Dropdown, button
from evaldesk.gui.widgets.layouts import across, framed
from evaldesk.gui.widgets.text import ShortLabel, label, set_role, tip
from evaldesk.load.source import Source
from evaldesk.messages import tr
from evaldesk.present.scopes import TWO_CLASS_SCORES
from evaldesk.present.text.names import class_name, comparison_sign
from evaldesk.present.text.narrative import heading
from evaldesk.workspace import edits
from evaldesk.workspace.edits.truth import set_truth
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

_QUIET_SECONDS = 0.25  # work that ends sooner is not worth a flicker


def _with_judged(evaluation: Evaluation, choice: tuple[str, str]) -> Workspace:
    role, column = choice
    read = evaluation.loaded.reading.without_scores()
    if role == "score":
        others = tuple(name for name in evaluation.loaded.reading.scores[1:] if name != column)
        predicted = None if read.predicted == column else read.predicted
        return edits.set_reading(evaluation, replace(read, scores=(column, *others), predicted=predicted))
    return edits.set_reading(evaluation, replace(read, predicted=column)) if role == "labels" else evaluation.workspace


class SourceBar(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        desk, self._drawn = self.desk, object()
        self._name = ShortLabel()
        self.truth = Dropdown(tr("Truth"), partial(desk.apply, set_truth))
        self.score = Dropdown(tr("Score"), partial(desk.apply, _with_judged))
        self.positive = Dropdown(tr("Positive"), partial(desk.apply, edits.set_positive))
        self.direction = button(
            "≥", lambda: desk.apply(edits.set_lower_is_positive, not desk.evaluation.workspace.lower_is_positive)
        )
        self.direction.setAccessibleName(tr("Whether high or low scores mean positive"))
        self.direction.setToolTip(tip(self.direction.accessibleName()))
        self._columns = framed(across(label(tr("Truth"), "muted"), self.truth, label(tr("Score"), "muted"), self.score))
        self._import = button(tr("Import options…"), services.opener.reconsider, "link")
        self._doing, self._bar = ShortLabel("muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(70)
        self._bar.setAccessibleName(tr("Progress"))
        self._progress = framed(across(self._doing, self._bar, button(tr("Cancel"), desk.workers.cancel_all, "link")))
        self._progress.hide()
        self._note, self._fade = ShortLabel("title"), QTimer(self, singleShot=True, interval=5000)
        self._fade.timeout.connect(self._note.clear)
        desk.workers.progressed.connect(self._show_progress)
        self.setLayout(
            across(
                button(tr("Open…"), services.opener.browse),
                self._name,
                self._columns,
                label(tr("Positive"), "muted"),
                self.positive,
                self.direction,
                self._import,
                None,
                self._note,
                self._progress,
            )
        )

    def note(self, text: str) -> None:
        self._note.setText(text)
        self._fade.start()

    def _show_progress(self) -> None:
        job = self.desk.workers.current
        self._progress.setVisible(
            job is not None and (self._progress.isVisible() or time.monotonic() - job.started > _QUIET_SECONDS)
        )
        if job:
            self._doing.setText(str(job.doing))
            self._bar.setMaximum(0 if job.fraction is None else 100)
            self._bar.setValue(round(100 * (job.fraction or 0)))

    def draw(self, evaluation: Evaluation) -> None:
        workspace = evaluation.workspace
        self._name.setText(
            heading(evaluation) + (" · " + tr("simulated") if Basis.SIMULATED in evaluation.basis else "")
        )
        shown = (
            evaluation.loaded.reading,
            evaluation.loaded.columns,
            evaluation.loaded.data.classes,
            type(workspace.source),
        )
        shown_as = (
            evaluation.classes,
            workspace.positive,
            workspace.lower_is_positive,
            workspace.reading,
            workspace.example,
        )
        if (shown, shown_as, evaluation.loaded.positive_guessed) != self._drawn:  # a thousand columns are slow to list
            self._drawn = (shown, shown_as, evaluation.loaded.positive_guessed)
            self._offer(evaluation)

    def _offer(self, evaluation: Evaluation) -> None:
        loaded, read, simulated = evaluation.loaded, evaluation.loaded.reading, Basis.SIMULATED in evaluation.basis
        from_file = isinstance(evaluation.workspace.source, Source)
        self._columns.setVisible(evaluation.has_rows and not simulated)
        self._import.setVisible(from_file)
        self.direction.setVisible(TWO_CLASS_SCORES.covers(evaluation))
        self.direction.setText(comparison_sign(evaluation))
        of_labels = {*loaded.label_like, read.truth, read.predicted}
        self.truth.offer(((name, name) for name in loaded.columns if name in of_labels), read.truth)
        others = [name for name in loaded.columns if name != read.truth]
        options = [(name, ("score", name)) for name in others]
        options += [(tr("{column} (as labels)", column=name), ("labels", name)) for name in others if name in of_labels]
        current = ("score", read.scores[0]) if read.scores else ("labels", read.predicted or "")
        if read.class_scores or read.confidence:
            current = ("classes", "")
            own = evaluation.score.name if TWO_CLASS_SCORES.covers(evaluation) else ""
            options.insert(0, (tr("{column} (by class)", column=own) if own else tr("one for each class"), current))
        self.score.offer(options, current)
        classes = loaded.data.classes
        together = [(tr("All classes"), None)] if len(classes) > 2 else []
        self.positive.offer(
            [*together, *((class_name(evaluation, each), each) for each in classes)],
            evaluation.positive_label,
        )
        unsure = set() if evaluation.workspace.reading.settled else set(loaded.unsupported)
        guessed = (
            (self.truth, "truth" in unsure),
            (self.score, bool({"scores", "predicted", "class_scores"} & unsure)),
            (self.positive, loaded.positive_guessed and evaluation.workspace.positive is None),
        )
        for choice, unsupported in guessed:
            set_role(choice, "guessed" if unsupported else "")
            choice.setToolTip(
                tip(tr("A guess that nothing in the names supports. Please check it.")) if unsupported else ""
            )
