"""A figure's description as a matplotlib figure, with ordinary axes and constrained layout.

What a description holds depends on the size of its plot, and that on the room that its words take. So it is drawn for
a guess, measured, and drawn again until the two agree and no words collide.
"""

import io
import math
import warnings
from dataclasses import dataclass, replace

import matplotlib
import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.layout_engine import ConstrainedLayoutEngine

from evaldesk.errors import InputError
from evaldesk.export.figures.collisions import words_collide
from evaldesk.export.figures.fonts import Fonts
from evaldesk.export.figures.legend import legend_below, legend_in_a_corner
from evaldesk.export.figures.marks import Painter
from evaldesk.export.figures.settings import SMALL, TITLE, look
from evaldesk.export.figures.sizes import room_for_names, usual_height, usual_width
from evaldesk.export.figures.style import POINTS_PER_MM, FigureStyle
from evaldesk.export.figures.ticks import has_names, set_ticks, thin_numbers
from evaldesk.messages import Message, msg, tr
from evaldesk.present import catalog
from evaldesk.present.figures.description import Axis, Canvas, Figure, Text
from evaldesk.present.figures.palette import GREY, LIGHT
from evaldesk.workspace.evaluation import Evaluation

_DENSITY = 3.0  # thinning is then finer than a printer
_MOST_DRAFTS = 7
_SHRINKS = (1.0, 0.9, 0.8, 0.7, 0.6)  # of the font, where the size that was asked for has no room for it
_LEAST_PLOT = 6.0  # in font sizes; at the smallest font, a third of this will do
_AMPLE = 4000.0  # points of height, more than any words take


class NotebookFigure(matplotlib.figure.Figure):
    """It shows itself in a notebook that has not loaded pyplot."""

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png")
        return file.getvalue()


@dataclass(frozen=True)
class Frame:
    """What a page asks of a figure. Lengths are in points."""

    widest: float = math.inf
    plot_height: float | None = None
    told: str = ""  # a line of its caption that the page has said already


@dataclass(frozen=True)
class Drawing:
    figure: NotebookFigure  # at 72 dots an inch, so that a dot is a point
    description: Figure
    advice: tuple[Message, ...] = ()

    @property
    def size(self) -> tuple[float, float]:
        return float(self.figure.bbox.width), float(self.figure.bbox.height)


@dataclass(frozen=True)
class _Guess:
    across: float  # the plot's size
    down: float | None  # None until it is measured, and where the figure is to be as tall as the plot needs
    crowded: bool = False
    legend_is_below: bool = False


class _NoRoom(Exception):
    pass


def draw(name: str, evaluation: Evaluation, style: FigureStyle, fonts: Fonts, frame: Frame | None = None) -> Drawing:
    """To be called within `settings.drawing`."""
    for shrink in _SHRINKS:
        size = shrink * style.font_size
        least = _LEAST_PLOT * size / (3 if shrink == _SHRINKS[-1] else 1)
        try:
            drawing = _Drafter(name, evaluation, style, fonts, frame or Frame(), size).settled(least)
        except _NoRoom:
            continue
        smaller = msg("The text of “{name}” was set at {size:.3g} pt, to fit its size.", name=name, size=size)
        return drawing if shrink == 1 else replace(drawing, advice=(smaller,))
    raise InputError(msg("The text leaves no room for the figure. Make the figure larger or the font smaller."))


class _Drafter:
    def __init__(
        self, name: str, evaluation: Evaluation, style: FigureStyle, fonts: Fonts, frame: Frame, size: float
    ) -> None:
        self._name = name
        self._evaluation = evaluation
        self._style = style
        self._fonts = fonts
        self._frame = frame
        self._size = size
        self._colors = GREY if style.grey else LIGHT
        self._outline = catalog.figure_named(name, evaluation, self._canvas(_Guess(6 * 72, None)))
        usual = min(frame.widest, usual_width(self._outline, evaluation, fonts, style.font_size))
        self._width = style.width * POINTS_PER_MM if style.width else usual
        self._height = style.height * POINTS_PER_MM if style.height else None
        self._name_room = min(room_for_names(self._width, size), 0.3 * (self._height or self._width))
        self._side_room = room_for_names(self._width, size)

    def settled(self, least: float) -> Drawing:
        guess = _Guess(self._width - 4.7 * self._size, None, legend_is_below=self._outline.legend == "above")
        for draft in range(_MOST_DRAFTS):
            drawing, found = self._draft(guess)
            assert found.down is not None
            if min(found.across, found.down) < least:
                raise _NoRoom
            ratios = [found.across / guess.across, found.down / guess.down if guess.down else 1.0]
            # What was fitted to a smaller plot also fits a larger one, so only the first guess may grow.
            is_right = min(ratios) > 0.98 and (draft > 0 or (max(ratios) < 1.05 and not self._height))
            if is_right and (found.crowded, found.legend_is_below) == (guess.crowded, guess.legend_is_below):
                break
            if not is_right:  # words may have collided only because the guess was wrong
                found = replace(guess, across=found.across, down=found.down)
            guess = found if self._height else replace(found, down=None)
        return drawing

    def _canvas(self, guess: _Guess) -> Canvas:
        pixel = self._fonts.width("0", self._size) / 8
        return Canvas(
            max(80, round(guess.across / pixel)),
            _DENSITY * max(1.0, self._style.dpi / 600),
            height=max(80, round(guess.down / pixel)) if guess.down else None,
            grey=self._style.grey,
            for_print=True,
            crowded=guess.crowded,
            pins=self._style.pins,
        )

    def _plot_height(self, across: float) -> float:
        if self._frame.plot_height and not self._outline.square:
            return self._frame.plot_height
        return usual_height(self._outline, self._fonts, self._size, across=across, name_room=self._side_room)

    def _described(self, guess: _Guess, down: float) -> Figure:
        """With the user's words."""
        grows_with_rows = self._outline.y.of_names and not (self._height or self._frame.plot_height)
        canvas = self._canvas(replace(guess, down=None if grows_with_rows else down))
        figure, style = catalog.figure_named(self._name, self._evaluation, canvas), self._style
        return replace(
            figure,
            caption="\n".join(line for line in figure.caption.splitlines() if line != self._frame.told),
            title=figure.title if style.title is None else style.title,
            x=figure.x if style.x_label is None else replace(figure.x, label=style.x_label),
            y=figure.y if style.y_label is None else replace(figure.y, label=style.y_label),
        )

    def _draft(self, guess: _Guess) -> tuple[Drawing, _Guess]:
        """The drawing for a guess, and what the next guess should be."""
        down = guess.down or min(self._plot_height(guess.across), 0.6 * (self._height or math.inf))
        described = self._described(guess, down)
        small = SMALL * self._size
        with matplotlib.rc_context(look(self._size, self._fonts.families(_all_words(described)), self._colors)):
            figure = NotebookFigure((self._width / 72, (self._height or down + _AMPLE) / 72), 72, layout="constrained")
            FigureCanvasAgg(figure)
            axes = figure.add_subplot(xlim=described.x.range, ylim=described.y.range, autoscale_on=False)
            drawn = Painter(axes, described, self._size, grey=self._style.grey).paint()
            named_every = self._set_axes(axes, described, guess.across, down)
            self._set_words(figure, axes, described, guess.across, named_every)
            if described.legend_marks and guess.legend_is_below:
                legend_below(axes, described, drawn, self._fonts, small, guess.across + self._size)
            self._arrange(figure, axes, described)
            crowded = guess.crowded or words_collide(axes, drawn)
            is_below = guess.legend_is_below
            if described.legend_marks and not is_below and crowded == guess.crowded:
                is_below = not legend_in_a_corner(axes, described, drawn, self._fonts, small)
        return Drawing(figure, described), _Guess(axes.bbox.width, axes.bbox.height, crowded, is_below)

    def _set_axes(self, axes: Axes, figure: Figure, across: float, down: float) -> int:
        """Returns one in how many names is written."""
        every = 1
        sides = (
            (axes.xaxis, figure.x, across, self._name_room, "bottom"),
            (axes.yaxis, figure.y, down, self._side_room, "left"),
        )
        if figure.x.categories:  # as in a table
            axes.xaxis.tick_top()
            axes.xaxis.set_label_position("top")
        for drawn, axis, length, room, spine in sides:
            if axis.categories:
                axes.spines[spine].set_visible(False)
                drawn.set_tick_params(length=0)
            every = max(every, set_ticks(drawn, axis, self._fonts, SMALL * self._size, length=length, room=room))
            drawn.set_label_text(self._fonts.wrapped(axis.label, _span(axis, length) + self._size, self._size))
        axes.xaxis.label.set_x(figure.x.middle)
        axes.yaxis.label.set_y(figure.y.middle)
        return every

    def _set_words(
        self, figure: NotebookFigure, axes: Axes, described: Figure, across: float, named_every: int
    ) -> None:
        fonts, size = self._fonts, self._size
        small = SMALL * size
        title = fonts.wrapped(described.title, _span(described.x, across) + 0.5 * size, TITLE * size, bold=True)
        axes.set_title(title, x=described.x.middle)
        if described.basis:
            basis = fonts.wrapped(described.basis, self._width - size, small, bold=True)
            edge = 0.5 * size / self._width
            figure.suptitle(basis, x=edge, ha="left", size=small, weight="bold", color=self._colors["what_if"])
        thinned = tr("Only one name in {every} has room.", every=named_every) if named_every > 1 else ""
        if caption := "\n".join(filter(None, (described.caption, thinned))):
            caption = fonts.wrapped(caption, self._width - 1.2 * size, small)
            figure.supxlabel(caption, x=0.5 * size / self._width, ha="left", size=small, color=self._colors["muted"])

    def _arrange(self, figure: NotebookFigure, axes: Axes, described: Figure) -> None:
        if self._height is None:
            _lay_out(figure)
            spare = axes.bbox.height - self._plot_height(axes.bbox.width)
            figure.set_figheight((figure.bbox.height - spare) / 72)
        _lay_out(figure)
        if described.square:
            axes.set_box_aspect(1)
            axes.apply_aspect()
        sides = ((axes.xaxis, described.x), (axes.yaxis, described.y))
        thinned = [thin_numbers(drawn, self._size) for drawn, axis in sides if not has_names(axis)]
        if any(thinned):
            _lay_out(figure)


def _span(axis: Axis, length: float) -> float:
    """The room for words that are centred on its middle."""
    return 2 * min(axis.middle, 1 - axis.middle) * length


def _lay_out(figure: NotebookFigure) -> None:
    engine = figure.get_layout_engine()
    assert isinstance(engine, ConstrainedLayoutEngine)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "constrained_layout not applied")
        try:
            engine.execute(figure)
        except UserWarning:
            raise _NoRoom from None


def _all_words(figure: Figure) -> str:
    names = (text for axis in (figure.x, figure.y) for _, text in axis.ticks or ())
    of_marks = (mark.text if isinstance(mark, Text) else mark.label or "" for mark in figure.marks)
    return "".join((figure.title, figure.basis, figure.caption, figure.x.label, figure.y.label, *names, *of_marks))
