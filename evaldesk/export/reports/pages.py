"""A4 pages, filled from the top down."""

from evaldesk import progress
from evaldesk.export.figures.fonts import Face, Fonts
from evaldesk.export.figures.sheet import POINTS_PER_MM, Box, Sheet, wrapped
from evaldesk.export.reports.parts import TEXT_WIDTH
from evaldesk.messages import msg
from evaldesk.present.figures.palette import LIGHT

PAPER = Box(0, 0, 210 * POINTS_PER_MM, 297 * POINTS_PER_MM)
AREA = Box((210 - TEXT_WIDTH) / 2 * POINTS_PER_MM, 52, TEXT_WIDTH * POINTS_PER_MM, PAPER.height - 114)

BODY = Face(9.0)
SMALL = Face(7.5)
SPACING = 1.5  # from one line of prose to the next, in font sizes

_HEADING = Face(11.5, bold=True)
_ABOVE_HEADING = 16.0
_PADDING = 7.0


class Pages:
    def __init__(self, fonts: Fonts) -> None:
        self.fonts = fonts
        self.sheets: list[Sheet] = []
        self.y = AREA.top
        self._turn()

    @property
    def sheet(self) -> Sheet:
        return self.sheets[-1]

    def _turn(self) -> None:
        progress.report(msg("Laying out page {page}…", page=len(self.sheets) + 1))
        self.sheets.append(Sheet(PAPER.width, PAPER.height, self.fonts))
        self.y = AREA.top

    def make_room(self, height: float) -> bool:
        """Turns the page if so much height does not fit on it, and says whether it did."""
        turned = self.y + height > AREA.bottom and self.y > AREA.top
        if turned:
            self._turn()
        return turned

    def height_of(self, paragraph: str) -> float:
        return len(wrapped(self.fonts, paragraph, AREA.width, BODY)) * SPACING * BODY.size

    def rule(self, color: str, thickness: float, width: float = AREA.width) -> None:
        self.sheet.stroke([AREA.left, AREA.left + width], [self.y, self.y], LIGHT[color], thickness)

    def heading(self, text: str, followed_by: float = 3 * SPACING * BODY.size) -> None:
        """It stays on one page with the first `followed_by` points of what comes next."""
        self.y += _ABOVE_HEADING
        self.make_room(2 * _HEADING.size + followed_by)
        self.paragraph(text, _HEADING, after=3.0)

    def paragraph(self, text: str, face: Face = BODY, color: str = "ink", after: float = 5.0) -> None:
        lines = wrapped(self.fonts, text, AREA.width, face)
        step = SPACING * face.size
        for index, line in enumerate(lines):
            # Neither the first line nor the last stands alone on a page.
            stays_with_next = len(lines) > 1 and index in (0, len(lines) - 2)
            self.make_room(2 * step if stays_with_next else step)
            self.sheet.text(AREA.left, self.y + step / 2, line, face, LIGHT[color])
            self.y += step
        self.y += after

    def panel(self, text: str, background: str, face: Face = BODY) -> None:
        """Text on a tint."""
        lines = wrapped(self.fonts, text, AREA.width - 3 * _PADDING, face)
        step = SPACING * face.size
        while lines:
            self.make_room(min(len(lines), 6) * step + 2 * _PADDING)
            fitting = max(1, int((AREA.bottom - self.y - 2 * _PADDING) / step))
            here, lines = lines[:fitting], lines[fitting:]
            box = Box(AREA.left, self.y, AREA.width, len(here) * step + 2 * _PADDING)
            self.sheet.fill(box, LIGHT[background])
            for index, line in enumerate(here):
                y = box.top + _PADDING + (index + 0.5) * step
                self.sheet.text(box.left + 1.5 * _PADDING, y, line, face, LIGHT["ink"])
            self.y = box.bottom + 5.0
