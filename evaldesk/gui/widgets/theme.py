"""Colours, type and spacing, for light and dark."""

from functools import lru_cache
from string import Template

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from evaldesk.messages import current_language
from evaldesk.present.figures.palette import DARK, LIGHT, Palette
from evaldesk.resource_files import resource

SMALL, GAP, MARGIN = 4, 8, 12  # the spacing scale

_JAPANESE_FONTS = ("Noto Sans CJK JP", "Noto Sans JP", "Yu Gothic UI", "Hiragino Sans", "IPAexGothic")
_STROKES = {
    "fill": (((3, 7), (3, 3), (7, 3)), ((9, 13), (13, 13), (13, 9))),
    "close": (((4, 4), (12, 12)), ((12, 4), (4, 12))),
    "fold": (((4, 6), (8, 10), (12, 6)),),
    "unfold": (((4, 10), (8, 6), (12, 10)),),
    "export": (((8, 3), (8, 10)), ((5, 7), (8, 10), (11, 7)), ((3, 13), (13, 13))),
    "warning": (((8, 2), (14.5, 13.5), (1.5, 13.5), (8, 2)), ((8, 6.5), (8, 9)), ((8, 11.4), (8, 11.5))),
    "plus": (((8, 3), (8, 13)), ((3, 8), (13, 8))),
    "minus": (((3, 8), (13, 8)),),
}

_palette = LIGHT


def palette() -> Palette:
    return _palette


@lru_cache(maxsize=512)
def _color(code: str, alpha: float) -> QColor:
    found = QColor(code)
    found.setAlphaF(min(1.0, alpha))
    return found


def color(role: str, alpha: float = 1.0) -> QColor:
    return _color(_palette[role], alpha)


@lru_cache(maxsize=128)
def scaled(font: QFont, factor: float = 1.0, bold: bool = False) -> QFont:
    """It is shared, and so must not be changed."""
    found = QFont(font)
    found.setPointSizeF(font.pointSizeF() * factor)
    found.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return found


def icon(name: str) -> QIcon:
    """Drawn, since no font can be counted on to have these."""
    image = QPixmap(64, 64)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        painter.setPen(QPen(color("muted"), 1.5, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        for stroke in _STROKES[name]:
            painter.drawPolyline([QPointF(*point) for point in stroke])
    return QIcon(image)


def has_japanese_font() -> bool:
    return bool(QFontDatabase.families(QFontDatabase.WritingSystem.Japanese))


def _font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    families = [font.family()]
    if font.family() in ("Sans Serif", "DejaVu Sans"):  # no desktop has chosen one
        families = [name for name in ("Inter", "Noto Sans") if QFontDatabase.hasFamily(name)] + families
    elif not QFontDatabase.hasFamily(font.family()):  # Qt would take the first of all fonts, serif or not
        families += [name for name in ("Arial", "Liberation Sans") if QFontDatabase.hasFamily(name)]
    if current_language() == "ja":  # or a Chinese font may be taken, whose characters are shaped differently
        families += [name for name in _JAPANESE_FONTS if QFontDatabase.hasFamily(name)]
    font.setFamilies(families)
    font.setPointSizeF(max(9.75, font.pointSizeF()))
    font.setFeature(QFont.Tag("tnum"), 1)  # figures of one width do not jump during a drag
    return font


def _qt_palette() -> QPalette:
    colors = QPalette(color("card"), color("window"))
    role = QPalette.ColorRole
    for roles, name in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), "ink"),
        ((role.Base, role.HighlightedText, role.ToolTipBase), "card"),
        ((role.Highlight, role.Accent, role.Link), "accent"),
        ((role.PlaceholderText,), "muted"),
    ):
        for each in roles:
            colors.setColor(each, color(name))
    return colors


def apply(window: QWidget, theme: str) -> None:
    global _palette
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _palette = DARK if theme == "dark" or (theme == "system" and system_dark) else LIGHT
    QApplication.setPalette(_qt_palette())
    QApplication.setFont(_font())
    sheet = Template(resource("theme.qss").read_text(encoding="utf-8"))
    pictures = {name: resource(f"{name}.svg").as_posix() for name in ("chevron", "tick")}
    pictures["file_dialog"] = resource("file_dialog").as_posix()
    window.setStyleSheet(sheet.substitute(_palette | pictures))
