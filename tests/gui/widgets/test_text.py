import pytest
from PySide6.QtCore import QTextBoundaryFinder

from evaldesk.gui.widgets.text import label, set_wrapped_text
from evaldesk.present.text.numbers import with_unit
from evaldesk.workspace.state import View


def wrapped(qtbot, text):
    widget = label(wrap=True)
    qtbot.addWidget(widget)
    set_wrapped_text(widget, text, hold_size=False)
    return widget.text()


@pytest.mark.parametrize("unit", ["$", "€", "£", "¥", "￥", "₹", "₩", "₽", "US$"])
def test_no_line_ends_between_a_minus_and_its_money(qtbot, unit):
    text = wrapped(qtbot, with_unit("−500", View(unit=unit)))
    assert QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, text).toNextBoundary() == len(text)


def test_a_plain_negative_number_is_copied_with_nothing_hidden_in_it(qtbot):
    assert wrapped(qtbot, "−0.5, or 1 − 2") == "−0.5, or 1 − 2"
