"""Sets an exported figure's size, words and style, beside a live preview."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, Qt, Signal, SignalInstance
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QWidget

from evaldesk.errors import InputError
from evaldesk.export.figures.style import MM_PER_INCH, PRESET_WIDTHS, FigureStyle
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.desk.workers import LatestJob
from evaldesk.gui.widgets.controls import Dropdown, TextField, button, checkbox
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP, MARGIN, color
from evaldesk.load.counts import parse_number
from evaldesk.messages import tr
from evaldesk.present.catalog import FIGURES, figures_in_use
from evaldesk.workspace.evaluation import Evaluation

_PREVIEW_PIXELS = 1200  # across
_PREVIEW_SHARE = 0.96  # of the room that it has
_WORDS = ("title", "x_label", "y_label")
_NUMBER_WIDTH = 64  # of a field, in pixels


def render_png(name: str, evaluation: Evaluation, style: FigureStyle) -> bytes:
    from evaldesk.export.figures.images import render  # with matplotlib, which the window starts without

    return render(name, evaluation, style, "png").data


class KeptStyles:
    """As last set in the dialog. The words belong to one figure, and the rest to all."""

    def __init__(self) -> None:
        self.shared = FigureStyle()
        self._words: dict[str, dict[str, Any]] = {}

    def of(self, name: str) -> FigureStyle:
        return replace(self.shared, **self._words.get(name, {}))

    def keep(self, name: str, style: FigureStyle) -> None:
        self._words[name] = {field: getattr(style, field) for field in _WORDS}
        self.shared = replace(style, title=None, x_label=None, y_label=None)


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setMinimumSize(520, 400)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color("track"))
            if self.image.isNull():
                return
            pixel_ratio = self.devicePixelRatioF()
            room = self.size().shrunkBy(self.contentsMargins()) * _PREVIEW_SHARE
            fitted = self.image.scaled(
                room * pixel_ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            )
            place = QRect(self.rect().topLeft(), fitted.size() / pixel_ratio)
            place.moveCenter(self.rect().center())
            painter.drawImage(place, fitted)


def _preview_style(style: FigureStyle) -> FigureStyle:
    """The same figure, at a resolution that suits the screen."""
    width_mm = style.width or PRESET_WIDTHS["two-column"]
    dpi = round(_PREVIEW_PIXELS * MM_PER_INCH / width_mm)
    return replace(style, dpi=max(30, min(300, dpi)))


class FigureDialog(QDialog):
    save_wanted = Signal(str, object)  # the figure's name and its style
    copy_wanted = Signal(str, object)

    def __init__(self, parent: QWidget, desk: Desk, name: str, styles: KeptStyles) -> None:
        super().__init__(parent)
        self._desk = desk
        self._name = self._first_name = name
        self._styles = styles
        self._style = styles.of(name)
        self._mm_per_unit = 1.0
        self._job = LatestJob(desk.workers)
        self.setObjectName("figure_dialog")
        self.setWindowTitle(tr("Export a figure"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.preview = _Preview()
        self._problem = label(role="problem", wrap=True)
        self.save = button(tr("Save…"), lambda: self._finish(self.save_wanted))
        self.copy = button(tr("Copy"), lambda: self._finish(self.copy_wanted))
        buttons = across(button(tr("Cancel"), self.reject), None, self.copy, self.save)
        side = down(self._build_form(), self._problem, None, buttons, spacing=GAP)
        layout = across(self.preview, side, spacing=MARGIN, grow=self.preview)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)

        self.finished.connect(self._job.cancel)
        self._refresh()

    def _build_form(self) -> QLayout:
        automatic = tr("auto")
        self.figure = Dropdown(tr("Figure"), self._choose_figure, characters=24)
        self.preset = Dropdown(tr("Size"), lambda width: self._restyle(width=width, height=None), characters=24)
        self.width_field = TextField(tr("Width"), partial(self._enter, "width"), _NUMBER_WIDTH, hint=automatic)
        self.height_field = TextField(tr("Height"), partial(self._enter, "height"), _NUMBER_WIDTH, hint=automatic)
        self.unit = Dropdown(tr("Unit"), self._choose_unit)
        self.dpi = TextField(tr("Resolution (dpi)"), partial(self._enter, "dpi"), _NUMBER_WIDTH)
        self.font_size = TextField(tr("Font size (pt)"), partial(self._enter, "font_size"), _NUMBER_WIDTH)
        self.title, self.x_label, self.y_label = (
            TextField(name, partial(self._reword, field), width=210, hint=automatic)
            for field, name in zip(_WORDS, (tr("Title"), tr("Horizontal axis"), tr("Vertical axis")), strict=True)
        )
        self.pins = checkbox(tr("Mark the pinned scenarios"), lambda on: self._restyle(pins=on))
        self.untitled = checkbox(tr("No title"), lambda on: self._restyle(title="" if on else None))
        self.grey = checkbox(tr("Greyscale"), lambda on: self._restyle(grey=on))

        form = QFormLayout()
        for dropdown in (self.figure, self.preset):
            form.addRow(dropdown.accessibleName(), dropdown)
        form.addRow("", across(self.width_field, label("×"), self.height_field, self.unit, None))
        for field in (self.dpi, self.font_size, self.title, self.x_label, self.y_label):
            form.addRow(field.accessibleName(), field)
        form.addRow("", across(self.untitled, self.grey, None))
        if self._desk.evaluation.workspace.scenarios:
            form.addRow("", self.pins)
        return form

    def _finish(self, wanted: SignalInstance) -> None:
        self.hide()  # before a file dialog opens
        self._styles.keep(self._name, self._style)
        wanted.emit(self._name, self._style)
        self.accept()

    def _choose_figure(self, name: str) -> None:
        self._styles.keep(self._name, self._style)
        self._name = name
        self._style = self._styles.of(name)
        self._refresh()

    def _choose_unit(self, mm_per_unit: float) -> None:
        self._mm_per_unit = mm_per_unit
        self._refresh()

    def _reword(self, field: str, text: str) -> None:
        self._restyle(**{field: text or None})

    def _enter(self, field: str, text: str) -> None:
        try:
            value = self._parse(field, text)
        except InputError as error:
            self._problem.setText(str(error.message))
        else:
            self._restyle(**{field: value})

    def _parse(self, field: str, text: str) -> object:
        """The value for that field of `FigureStyle`. An empty text gives its default."""
        if not text.strip():
            return getattr(FigureStyle(), field)
        number = parse_number(text)
        if field in ("width", "height"):
            return number * self._mm_per_unit
        return round(number) if field == "dpi" else number

    def _restyle(self, **fields: Any) -> None:
        try:
            self._style = replace(self._style, **fields)
        except InputError as error:
            self._problem.setText(str(error.message))
        else:
            self._refresh()

    def _refresh(self) -> None:
        self._fill_form()
        work = partial(render_png, self._name, self._desk.evaluation, _preview_style(self._style))
        self._job.run(work, self._show_preview, self._show_failure, quiet=True)

    def _fill_form(self) -> None:
        style = self._style
        sizes = {
            style.width: tr("Custom"),  # renamed by one of the next three, if it has this width
            None: tr("To suit the figure"),
            PRESET_WIDTHS["one-column"]: tr("One column"),
            PRESET_WIDTHS["two-column"]: tr("Two columns"),
        }
        names = dict.fromkeys((*figures_in_use(self._desk.evaluation), self._first_name))
        self.figure.offer([(str(FIGURES[name].title), name) for name in names], self._name)
        self.preset.offer([(text, width) for width, text in sizes.items()], style.width)
        self.unit.offer([("mm", 1.0), ("in", MM_PER_INCH)], self._mm_per_unit)
        self.width_field.present(self._length_text(style.width))
        self.height_field.present(self._length_text(style.height))
        self.dpi.present(str(style.dpi))
        self.font_size.present(f"{style.font_size:g}")
        for field in _WORDS:
            getattr(self, field).present(getattr(style, field) or "")
        self.pins.setChecked(style.pins)
        self.untitled.setChecked(style.title == "")
        self.grey.setChecked(style.grey)

    def _length_text(self, millimetres: float | None) -> str:
        return f"{millimetres / self._mm_per_unit:.4g}" if millimetres else ""

    def _show_failure(self, error: InputError) -> None:
        self._show_preview(b"", problem=str(error.message))

    def _show_preview(self, png: bytes, problem: str = "") -> None:
        self.preview.image = QImage.fromData(png)
        self.preview.update()
        self._problem.setText(problem)
        self.save.setEnabled(not problem)
        self.copy.setEnabled(not problem)
