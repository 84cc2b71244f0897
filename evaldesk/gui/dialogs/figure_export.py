"""Sets an exported figure's size, type and style, beside a live preview."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from evaldesk.errors import InputError
from evaldesk.export.figures.style import MM_PER_INCH, PRESET_WIDTHS, FigureStyle
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.desk.workers import Job
from evaldesk.gui.widgets.controls import Dropdown, TextField, button, checkbox
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP, MARGIN, color
from evaldesk.load.counts import parse_number
from evaldesk.messages import tr
from evaldesk.present.catalog import FIGURES
from evaldesk.workspace.evaluation import Evaluation

_PREVIEW_PIXELS = 1200


def rendered(name: str, evaluation: Evaluation, style: FigureStyle) -> bytes:
    from evaldesk.export.figures.images import render

    return render(name, evaluation, style, "png").data


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setMinimumSize(520, 400)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color("track"))
            if not self.image.isNull():
                ratio, room = self.devicePixelRatioF(), self.size().shrunkBy(self.contentsMargins()) * 0.96
                fitted = self.image.scaled(
                    room * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
                )
                place = QRect(self.rect().topLeft(), fitted.size() / ratio)
                place.moveCenter(self.rect().center())
                painter.drawImage(place, fitted)


class FigureDialog(QDialog):
    wanted = Signal(str, object, bool)  # the figure, its style, and whether to a file or else to the clipboard

    def __init__(self, parent: QWidget, desk: Desk, name: str, style: FigureStyle) -> None:
        super().__init__(parent)
        self._desk, self._name, self._style, self._unit = desk, name, style, 1.0
        self._job: Job | None = None
        self.setObjectName("figure_dialog")
        self.setWindowTitle(tr("Export a figure"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.preview, self._problem = _Preview(), label(role="problem", wrap=True)
        self.figure = Dropdown(tr("Figure"), self._choose_figure, 24)
        self.preset = Dropdown(tr("Size"), lambda width: self._restyle(width=width, height=None), 24)
        self.unit = Dropdown(tr("Unit"), self._choose_unit)
        automatic = tr("auto")
        self.width_field = TextField(tr("Width"), partial(self._enter, "width"), 64, automatic)
        self.height_field = TextField(tr("Height"), partial(self._enter, "height"), 64, automatic)
        self.dpi = TextField(tr("Resolution (dpi)"), partial(self._enter, "dpi"), 64)
        self.font_size = TextField(tr("Font size (pt)"), partial(self._enter, "font_size"), 64)
        self.title = TextField(tr("Title"), lambda text: self._restyle(title=text or None), 210, automatic)
        self.untitled = checkbox(tr("No title"), lambda on: self._restyle(title="" if on else None))
        self.grey = checkbox(tr("Greyscale"), lambda on: self._restyle(grey=on))
        form = QFormLayout()
        for widget in (self.figure, self.preset):
            form.addRow(widget.accessibleName(), widget)
        form.addRow("", across(self.width_field, label("×"), self.height_field, self.unit, None))
        for field in (self.dpi, self.font_size, self.title):
            form.addRow(field.accessibleName(), field)
        form.addRow("", across(self.untitled, self.grey, None))
        self.save = button(tr("Save…"), partial(self._finish, True))
        self.copy = button(tr("Copy"), partial(self._finish, False))
        side = down(
            form,
            self._problem,
            None,
            across(button(tr("Cancel"), self.reject), None, self.copy, self.save),
            spacing=GAP,
        )
        layout = across(self.preview, side, spacing=MARGIN, grow=self.preview)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        self.finished.connect(self._stop)
        self._restyle()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _finish(self, to_file: bool) -> None:
        self.hide()
        self.wanted.emit(self._name, self._style, to_file)
        self.accept()

    def _choose_figure(self, name: str) -> None:
        self._name = name
        self._restyle()

    def _choose_unit(self, millimetres: float) -> None:
        self._unit = millimetres
        self._restyle()

    def _enter(self, field: str, text: str) -> None:
        try:
            value = (
                parse_number(text) * (self._unit if field in ("width", "height") else 1)
                if text.strip()
                else getattr(FigureStyle(), field)
            )
        except InputError as error:
            self._problem.setText(str(error.message))
        else:
            self._restyle(**{field: round(value) if field == "dpi" else value})

    def _restyle(self, **fields: Any) -> None:
        try:
            style = self._style = replace(self._style, **fields)
        except InputError as error:
            self._problem.setText(str(error.message))
            return
        presets = {
            None: tr("To suit the figure"),
            PRESET_WIDTHS["one-column"]: tr("One column"),
            PRESET_WIDTHS["two-column"]: tr("Two columns"),
        }
        self.figure.offer(((str(figure.title), name) for name, figure in FIGURES.items()), self._name)
        self.preset.offer(
            ((text, width) for width, text in ({style.width: tr("Custom")} | presets).items()), style.width
        )
        self.unit.offer((("mm", 1.0), ("in", MM_PER_INCH)), self._unit)
        for field, length in ((self.width_field, style.width), (self.height_field, style.height)):
            field.present(f"{length / self._unit:.4g}" if length else "")
        self.dpi.present(str(style.dpi))
        self.font_size.present(f"{style.font_size:g}")
        self.title.present(style.title or "")
        self.untitled.setChecked(style.title == "")
        self.grey.setChecked(style.grey)
        self._stop()
        dpi = max(30, min(300, round(_PREVIEW_PIXELS * MM_PER_INCH / (style.width or PRESET_WIDTHS["two-column"]))))
        work = partial(rendered, self._name, self._desk.evaluation, replace(style, dpi=dpi))
        self._job = self._desk.workers.run(
            work, self._present, lambda error: self._present(b"", str(error.message)), quiet=True
        )

    def _present(self, png: bytes, problem: str = "") -> None:
        self.preview.image = QImage.fromData(png)
        self.preview.update()
        self._problem.setText(problem)
        for control in (self.save, self.copy):
            control.setEnabled(not problem)
