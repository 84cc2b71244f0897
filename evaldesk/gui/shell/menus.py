"""Every action as a record, so that the menus, the keys and the tests share one list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from evaldesk.export.outputs import EVERY_THRESHOLD
from evaldesk.gui.dialogs import small
from evaldesk.gui.panes.histogram import offer_histogram_options, offer_rules
from evaldesk.gui.panes.matrix import offer_grid_options
from evaldesk.gui.panes.metrics import offer_metric_options
from evaldesk.gui.tabs.tab_strip import TABS, is_offered
from evaldesk.gui.widgets.controls import entry, live_menu
from evaldesk.gui.widgets.text import literal
from evaldesk.load.source import FileSource, Source
from evaldesk.messages import LANGUAGES, tr
from evaldesk.present.catalog import TABLES
from evaldesk.present.command import command_line, python_line
from evaldesk.present.scopes import SCORED, TWO_CLASS_SCORES
from evaldesk.present.text.lessons import LESSONS
from evaldesk.present.text.methods import methods
from evaldesk.present.text.names import EXAMPLE_TITLES
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation.rows import RowChoice
from evaldesk.workspace.examples import EXAMPLES, FIRST

if TYPE_CHECKING:
    from evaldesk.gui.shell.window import MainWindow

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    name: str  # the QAction's object name
    text: str
    run: Callable[[], object]
    keys: Sequence[Key | str] = ()
    enabled: Callable[[], object] | None = None


@dataclass(frozen=True)
class Menu:
    title: str
    items: "Sequence[Action | Menu | None] | Callable[[QMenu], None]"  # None is a rule; a function fills it as it opens


def _file_menu(window: "MainWindow") -> Menu:
    desk, opener, saver, exporter = window.desk, window.opener, window.saver, window.exporter

    def from_file() -> bool:
        return isinstance(desk.evaluation.workspace.source, Source)

    def recent(menu: QMenu) -> None:
        for path in window.preferences.recent:
            entry(menu, f"{Path(path).name}  ({Path(path).parent})", lambda path=path: opener.open(FileSource.at(path)))  # type: ignore[misc]
        if menu.isEmpty():
            entry(menu, tr("(none)"), lambda: None, enabled=False)

    def scored() -> bool:
        return TWO_CLASS_SCORES.covers(desk.evaluation)

    tables = [
        Action(f"export_{name}", f"{table.title}…", partial(exporter.table, name)) for name, table in TABLES.items()
    ]
    tables.append(
        Action("export_thresholds", tr("Every threshold…"), partial(exporter.table, EVERY_THRESHOLD), (), scored)
    )
    exports = (
        Action("export_report", tr("Report…"), exporter.report, ["Ctrl+E"]),
        Action("export_figure", tr("Figure…"), partial(exporter.figure, "histogram"), ["Ctrl+Shift+E"]),
        Menu(tr("Table"), tables),
        Action(
            "export_rows",
            tr("Rows with their predictions…"),
            partial(exporter.rows, RowChoice()),
            (),
            lambda: desk.evaluation.has_rows,
        ),
        Action("export_all", tr("All…"), exporter.everything),
    )
    return Menu(
        tr("&File"),
        (
            Action("new_table", tr("New table"), window.new_table, [Key.New]),
            Action("open", tr("Open…"), opener.browse, [Key.Open]),
            Action("open_folder", tr("Open a folder of Parquet parts…"), opener.browse_folder),
            Action(
                "open_clipboard",
                tr("Open the copied cells"),
                lambda: opener.open_dropped(QGuiApplication.clipboard().mimeData()),
                ["Ctrl+Shift+V"],
            ),
            Menu(tr("Open recent"), recent),
            None,
            Action("import_options", tr("Import options…"), opener.reconsider, ["Ctrl+I"], from_file),
            Action("reload", tr("Reload"), opener.reload, [Key.Refresh], from_file),
            Action("test_set", tr("Apply to a test set…"), opener.browse_test_set, (), scored),
            None,
            Action("save", tr("Save"), saver.save, [Key.Save]),
            Action("save_as", tr("Save as…"), partial(saver.save, ask=True), ["Ctrl+Shift+S"]),
            Menu(tr("Export"), exports),
            None,
            Action("quit", tr("Quit"), window.close, ["Ctrl+Q"]),
        ),
    )


def _edit_menu(window: "MainWindow") -> Menu:
    desk, exporter = window.desk, window.exporter

    def can_go_nearest() -> bool:
        return desk.evaluation.typed is not None and TWO_CLASS_SCORES.covers(desk.evaluation)

    def reverse() -> None:
        desk.apply(edits.set_lower_is_positive, not desk.evaluation.workspace.lower_is_positive)

    return Menu(
        tr("&Edit"),
        (
            Action("undo", tr("Undo"), desk.undo, [Key.Undo], lambda: desk.history.past),
            Action("redo", tr("Redo"), desk.redo, ["Ctrl+Shift+Z", "Ctrl+Y"], lambda: desk.history.future),
            None,
            Action("copy", tr("Copy"), window.copy, [Key.Copy]),
            Action("paste", tr("Paste"), window.paste, [Key.Paste]),
            Action("copy_command", tr("Copy as command"), partial(exporter.copy_text, command_line)),
            Action("copy_python", tr("Copy as Python"), partial(exporter.copy_text, python_line)),
            Action("copy_methods", tr("Copy the methods paragraph"), partial(exporter.copy_text, methods)),
            None,
            Action(
                "type_threshold",
                tr("Type a threshold"),
                window.focus_threshold,
                ["Ctrl+T"],
                lambda: SCORED.covers(desk.evaluation),
            ),
            Menu(tr("Pick a threshold"), partial(offer_rules, desk)),
            Action(
                "reverse",
                tr("Reverse the direction"),
                reverse,
                (),
                lambda: TWO_CLASS_SCORES.covers(desk.evaluation),
            ),
            Menu(tr("Classes"), lambda menu: window.panes.grid.offer_classes(menu)),
            Action(
                "what_if",
                tr("Switch between the data and typed counts"),
                lambda: desk.apply(edits.change, what_if=not desk.evaluation.what_if),
                ["Ctrl+D"],
                lambda: desk.evaluation.typed,
            ),
            Action("nearest", tr("Nearest threshold"), partial(desk.apply, edits.go_to_nearest), (), can_go_nearest),
            None,
            Action("pin", tr("Pin as a scenario"), window.pin, ["Ctrl+P"]),
            Action("notes", tr("Notes…"), partial(small.edit_notes, window, desk)),
        ),
    )


def _view_menu(window: "MainWindow") -> Menu:
    desk, chosen = window.desk, window.preferences

    def languages(menu: QMenu) -> None:
        for code, name in {"": tr("As the system"), **LANGUAGES}.items():
            entry(menu, name, partial(window.set_language, code), code == chosen.language)

    def themes(menu: QMenu) -> None:
        for code, name in {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}.items():
            entry(menu, name, partial(window.set_theme, code), code == chosen.theme)

    tabs = (
        Action(
            f"tab_{key}",
            str(tab.title),
            partial(window.show_tab, key),
            [f"Ctrl+{number or len(TABS)}"],
            partial(is_offered, key, desk),
        )
        for number, (key, tab) in enumerate(TABS.items())
    )
    return Menu(
        tr("&View"),
        (
            Menu(tr("Histogram"), partial(offer_histogram_options, desk)),
            Menu(tr("Confusion matrix"), partial(offer_grid_options, desk)),
            Menu(tr("Metrics"), partial(offer_metric_options, desk)),
            Action("more", tr("More or fewer metrics"), lambda: window.panes.metrics.more.click(), ["Ctrl+M"]),
            Action(
                "reset_zoom",
                tr("Reset zoom"),
                partial(desk.apply, edits.change_view, zooms=()),
                ["Ctrl+0"],
                lambda: desk.evaluation.view.zooms,
            ),
            None,
            Action("next_pane", tr("Go to the next pane"), lambda: window.panes.focus_next(), ["F6"]),
            *tabs,
            Action(
                "fold",
                tr("Fold or unfold the tabs"),
                lambda: window.panes.tabs.fold(not window.panes.tabs.folded),
                ["Ctrl+J"],
            ),
            Action(
                "enlarge", tr("More or less room for the tabs"), lambda: window.panes.share_room(), ["Ctrl+Shift+J"]
            ),
            None,
            Menu("Language / 言語", languages),
            Menu(tr("Theme"), themes),
        ),
    )


def menus_of(window: "MainWindow") -> list[Menu]:
    desk, opener = window.desk, window.opener

    def simulate() -> None:
        opener.example(FIRST)
        window.show_tab("learn")

    examples = (
        *(
            Action(
                f"lesson_{name}", tr("Lesson: {title}", title=EXAMPLE_TITLES[name]), partial(desk.go_to_lesson, name)
            )
            for name in LESSONS
        ),
        Action("leave_lesson", tr("Leave the lesson"), desk.leave_lesson, (), lambda: desk.lesson),
        None,
        Action("simulate", tr("Simulate data"), simulate),
        *(
            Action(f"example_{name}", str(EXAMPLE_TITLES[name]), partial(opener.example, name))
            for name in EXAMPLES
            if name not in LESSONS
        ),
    )
    about = (
        Action("glossary", tr("Glossary"), partial(small.show_glossary, window), [Key.HelpContents]),
        Action("about", tr("About evaldesk"), partial(small.show_about, window)),
    )
    return [
        _file_menu(window),
        _edit_menu(window),
        _view_menu(window),
        Menu(tr("E&xamples"), examples),
        Menu(tr("&Help"), about),
    ]


def build(target: QMenu, menu: Menu) -> list[tuple[QAction, Action]]:
    if callable(menu.items):
        live_menu(target, menu.items)
        return []
    built = []
    for item in menu.items:
        if item is None:
            target.addSeparator()
        elif isinstance(item, Menu):
            built += build(target.addMenu(item.title), item)
        else:
            action = target.addAction(literal(item.text))
            action.setObjectName(item.name)
            action.setShortcuts([QKeySequence(key) for key in item.keys])
            action.triggered.connect(lambda _=False, item=item: item.run())
            built.append((action, item))
    return built
