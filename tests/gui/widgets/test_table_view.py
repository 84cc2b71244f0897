import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QApplication

from evaldesk.gui.widgets.table_view import TableView
from evaldesk.gui.widgets.theme import color
from evaldesk.present.tables.description import Cell, LazyRows, ResultTable, count_cell

Role = Qt.ItemDataRole


def table_of(rows):
    return ResultTable("", "", ("Name", "First", "Second"), rows)


def counting(length, start):
    return table_of(LazyRows(length, lambda row: (Cell(f"row {row}"), count_cell(start + row), count_cell(0))))


def column(view, place):
    return [view.model().index(row, place).data() for row in range(view.model().rowCount())]


@pytest.fixture
def view(qtbot):
    view = TableView("table")
    qtbot.addWidget(view)
    view.resize(400, 200)
    view.show()
    return view


def test_colours_marks_and_tooltips_follow_the_table_and_stay_plain(view):
    view.marked_row = 0
    view.present(table_of([(Cell("a", color="muted", tip="<=50K"), count_cell(1), count_cell(2))]))
    name, count = view.model().index(0, 0), view.model().index(0, 1)
    assert (name.data(Role.ForegroundRole), count.data(Role.BackgroundRole)) == (color("muted"), color("info"))
    assert QTextDocumentFragment.fromHtml(name.data(Role.ToolTipRole)).toPlainText() == "<=50K"
    assert count.data(Role.TextAlignmentRole) & Qt.AlignmentFlag.AlignRight
    view.marked_row = None
    view.present(table_of([(Cell("a"), count_cell(1), count_cell(2))]), dragging=True)
    assert not any([name.data(Role.ForegroundRole), count.data(Role.BackgroundRole), name.data(Role.ToolTipRole)])


def test_a_long_table_is_written_as_it_is_scrolled_and_keeps_no_old_number(view):
    view.present(counting(900, start=0))
    view.scrollToBottom()
    assert column(view, 1)[-1] == "899"
    view.present(counting(900, start=50))
    assert all(text == str(50 + row) for row, text in enumerate(column(view, 1)) if text)
    view.scrollToTop()
    assert column(view, 1)[0] == "50"
    view.copy()
    assert len(QApplication.clipboard().text().splitlines()) == 901


def test_a_short_table_is_whole_again_after_a_drag(view):
    view.present(counting(30, start=0))
    view.present(counting(30, start=5), dragging=True)
    assert all(text == str(5 + row) for row, text in enumerate(column(view, 1)) if text)
    view.present(counting(30, start=5))
    assert column(view, 1) == [str(5 + row) for row in range(30)]


@pytest.mark.parametrize("edge", ["left", "right"])
def test_no_digit_shows_of_a_number_that_the_edge_cuts(view, edge):
    def picture(cut_number):
        view.present(table_of([(Cell("a name"), count_cell(cut_number), Cell("a remark " * 4))]))
        view.setFixedWidth(view.columnWidth(0) + view.columnWidth(1) // 2)
        QApplication.processEvents()
        if edge == "left":
            view.horizontalScrollBar().setValue(view.width())
        return view.viewport().grab().toImage()

    view.resize(100, 200)
    picture(888_888_888_888)  # columns only widen, so this settles them
    assert picture(111_111_111_111) == picture(222_222_222_222)
    view.horizontalScrollBar().setValue(view.columnWidth(0))
    view.setFixedWidth(400)
    whole = view.viewport().grab().toImage()
    view.present(table_of([(Cell("a name"), count_cell(111_111_111_111), Cell("a remark " * 4))]))
    assert view.viewport().grab().toImage() != whole
