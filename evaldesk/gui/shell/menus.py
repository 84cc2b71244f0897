"""The five menus. Each is a list of records, made from the things that it acts on."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from evaldesk.export.outputs import EVERY_THRESHOLD
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.dialogs.small import edit_notes, show_about
from evaldesk.gui.files.exporting import Exporter
from evaldesk.gui.files.opening import Opener
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.files.saving import Saver
from evaldesk.gui.panes.histogram import offer_histogram_options, offer_rules, picture_for
from evaldesk.gui.panes.matrix import offer_grid_options
from evaldesk.gui.panes.metrics import offer_metric_options
from evaldesk.gui.panes.second_line import offer_review_rules
from evaldesk.gui.shell import clipboard
from evaldesk.gui.shell.actions import Action, LiveMenu, Menu, MenuItem, Separator
from evaldesk.gui.shell.arrangement import PaneArrangement
from evaldesk.gui.shell.sampling_menus import offer_clusters, offer_weights
from evaldesk.gui.tabs.tab_strip import TABS, is_offered
from evaldesk.gui.widgets.controls import entry
from evaldesk.load.source import FileSource, Source
from evaldesk.messages import LANGUAGES, tr
from evaldesk.present.catalog import TABLES
from evaldesk.present.command import command_line, python_line
from evaldesk.present.scopes import (
    BAND,
    OF_A_FILE,
    ONE_TRUTH,
    ROWS_TO_LIST,
    SCORED,
    TWO_CLASS_SCORES,
    WITH_A_LINE,
    WITH_RULES,
)
from evaldesk.present.serving import Scope
from evaldesk.present.text.lessons import LESSONS
from evaldesk.present.text.methods import methods
from evaldesk.present.text.names import EXAMPLE_TITLES
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation.rows import RowChoice
from evaldesk.workspace.examples import EXAMPLES, FIRST

_Key = QKeySequence.StandardKey


def _within(scope: Scope[Any], desk: Desk) -> Callable[[], bool]:
    """Enables an action while the scope covers what is on the desk."""
    return lambda: scope.covers(desk.evaluation)


def file_menu(
    desk: Desk, opener: Opener, saver: Saver, exporter: Exporter, preferences: Preferences, panes: PaneArrangement
) -> Menu:
    def new_table() -> None:
        panes.fill_window(None)
        opener.new_table()

    def is_from_file() -> bool:
        return isinstance(desk.evaluation.workspace.source, Source)

    def can_add_model() -> bool:
        return is_from_file() and not desk.evaluation.loaded.label_names

    has_sweep = _within(TWO_CLASS_SCORES, desk)
    items: list[MenuItem] = [
        Action("new_table", tr("New table"), new_table, keys=[_Key.New]),
        Action("from_rates", tr("New table from a paper's rates…"), opener.table_from_rates),
        Action("open", tr("Open…"), opener.browse, keys=[_Key.Open]),
        Action("open_folder", tr("Open a folder of Parquet parts…"), opener.browse_folder),
        Action("open_clipboard", tr("Open the copied cells"), opener.open_clipboard, keys=["Ctrl+Shift+V"]),
        LiveMenu(tr("Open recent"), partial(_offer_recent_files, opener, preferences)),
        Separator(),
        Action("import_options", tr("Import options…"), opener.reconsider, keys=["Ctrl+I"], enabled=is_from_file),
        Action("reload", tr("Reload"), partial(desk.apply, edits.reload), keys=[_Key.Refresh], enabled=is_from_file),
        Action("add_model", tr("Compare with another file…"), opener.browse_other_model, enabled=can_add_model),
        Action("test_set", tr("Apply to a test set…"), opener.browse_test_set, enabled=has_sweep),
        Separator(),
        Action("save", tr("Save"), saver.save, keys=[_Key.Save]),
        Action("save_as", tr("Save as…"), saver.save_as, keys=["Ctrl+Shift+S"]),
        _export_menu(desk, exporter),
        Separator(),
        Action("quit", tr("Quit"), lambda: panes.window().close(), keys=["Ctrl+Q"]),
    ]
    return Menu(tr("&File"), items)


def _offer_recent_files(opener: Opener, preferences: Preferences, menu: QMenu) -> None:
    def open_path(path: Path) -> None:
        opener.open(FileSource.at(path))

    for path in map(Path, preferences.recent):
        entry(menu, f"{path.name}  ({path.parent})", partial(open_path, path))
    if not preferences.recent:
        entry(menu, tr("(none)"), lambda: None, enabled=False)


def _export_menu(desk: Desk, exporter: Exporter) -> Menu:
    tables = [
        Action(
            f"export_{name}",
            f"{table.title}…",
            partial(exporter.table, name),
            enabled=_within(table.describe.scope, desk),
        )
        for name, table in TABLES.items()
    ]
    every_threshold = Action(
        "export_thresholds",
        tr("Every threshold…"),
        partial(exporter.table, EVERY_THRESHOLD),
        enabled=_within(TWO_CLASS_SCORES, desk),
    )
    export_rows = partial(exporter.rows, RowChoice())
    items: list[MenuItem] = [
        Action("export_report", tr("Report…"), exporter.report, keys=["Ctrl+E"]),
        Action("export_first_page", tr("Report, first page only…"), exporter.first_page),
        Action(
            "export_figure", tr("Figure…"), lambda: exporter.figure(picture_for(desk.evaluation)), keys=["Ctrl+Shift+E"]
        ),
        Menu(tr("Table"), [*tables, every_threshold]),
        Action("export_rows", tr("Rows with their predictions…"), export_rows, enabled=_within(ROWS_TO_LIST, desk)),
        Action("export_all", tr("All…"), exporter.everything),
    ]
    return Menu(tr("Export"), items)


def edit_menu(
    desk: Desk, opener: Opener, exporter: Exporter, panes: PaneArrangement, show_requirements: Callable[[], None]
) -> Menu:
    def switch_what_if() -> None:
        desk.apply(edits.change, what_if=not desk.evaluation.what_if)

    def has_typed_counts() -> bool:
        return desk.evaluation.typed is not None

    def can_go_to_nearest() -> bool:
        return has_typed_counts() and has_sweep()

    def switch_band() -> None:
        desk.apply(edits.remove_review if has_band() else edits.add_review)

    has_band = _within(BAND, desk)
    has_line = _within(WITH_A_LINE, desk)
    has_sweep = _within(TWO_CLASS_SCORES, desk)
    items: list[MenuItem] = [
        Action("undo", tr("Undo"), desk.undo, keys=[_Key.Undo], enabled=desk.can_undo),
        Action("redo", tr("Redo"), desk.redo, keys=["Ctrl+Shift+Z", "Ctrl+Y"], enabled=desk.can_redo),
        Separator(),
        Action("copy", tr("Copy"), partial(clipboard.copy, panes, exporter), keys=[_Key.Copy]),
        Action("paste", tr("Paste"), partial(clipboard.paste, panes, opener), keys=[_Key.Paste]),
        Action("copy_command", tr("Copy as command"), partial(exporter.copy_text, command_line)),
        Action("copy_python", tr("Copy as Python"), partial(exporter.copy_text, python_line)),
        Action("copy_methods", tr("Copy the methods paragraph"), partial(exporter.copy_text, methods)),
        Separator(),
        Action("type_threshold", tr("Type a threshold"), panes.focus_threshold, keys=["Ctrl+T"], enabled=has_line),
        LiveMenu(tr("Pick a threshold"), partial(offer_rules, desk), shown=_within(WITH_RULES, desk)),
        Action(
            "second_line",
            tr("Second line, for review"),
            switch_band,
            keys=["Ctrl+R"],
            enabled=has_sweep,
            checked=has_band,
        ),
        LiveMenu(tr("Pick the second line"), partial(offer_review_rules, desk), shown=has_band),
        Action("reverse", tr("Reverse the direction"), partial(desk.apply, edits.reverse_direction), enabled=has_sweep),
        LiveMenu(tr("Classes"), panes.grid.offer_classes, shown=_within(ONE_TRUTH, desk)),
        LiveMenu(tr("Weight the rows by"), partial(offer_weights, desk), shown=_within(OF_A_FILE, desk)),
        LiveMenu(tr("Cluster the rows by"), partial(offer_clusters, desk), shown=_within(OF_A_FILE, desk)),
        Action(
            "what_if",
            tr("Switch between the data and typed counts"),
            switch_what_if,
            keys=["Ctrl+D"],
            enabled=has_typed_counts,
        ),
        Action("nearest", tr("Nearest threshold"), partial(desk.apply, edits.go_to_nearest), enabled=can_go_to_nearest),
        Separator(),
        Action("pin", tr("Pin as a scenario"), panes.pin_scenario, keys=["Ctrl+P"], enabled=_within(ONE_TRUTH, desk)),
        Action("requirements", tr("Requirements…"), show_requirements),
        Action("notes", tr("Title and notes…"), lambda: edit_notes(panes.window(), desk)),
    ]
    return Menu(tr("&Edit"), items)


def view_menu(
    desk: Desk,
    preferences: Preferences,
    panes: PaneArrangement,
    set_language: Callable[[str], None],
    set_theme: Callable[[str], None],
) -> Menu:
    def offer_languages(menu: QMenu) -> None:
        for code, name in {"": tr("As the system"), **LANGUAGES}.items():
            entry(menu, name, partial(set_language, code), checked=code == preferences.language)

    def offer_themes(menu: QMenu) -> None:
        for code, name in {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}.items():
            entry(menu, name, partial(set_theme, code), checked=code == preferences.theme)

    def is_zoomed() -> bool:
        return bool(desk.evaluation.view.zooms)

    def is_clinical() -> bool:
        return desk.evaluation.view.clinical

    def switch_clinical() -> None:
        desk.apply(edits.set_clinical, not is_clinical())

    reset_zoom = partial(desk.apply, edits.change_view, zooms=())
    items: list[MenuItem] = [
        Action("clinical", tr("Clinical use"), switch_clinical, checked=is_clinical),
        Separator(),
        LiveMenu(tr("Histogram"), partial(offer_histogram_options, desk), shown=_within(SCORED, desk)),
        LiveMenu(tr("Confusion matrix"), partial(offer_grid_options, desk)),
        LiveMenu(tr("Metrics"), partial(offer_metric_options, desk)),
        Action("more", tr("More or fewer metrics"), panes.metrics.more.click, keys=["Ctrl+M"]),
        Action("reset_zoom", tr("Reset zoom"), reset_zoom, keys=["Ctrl+0"], enabled=is_zoomed),
        Separator(),
        Action("next_pane", tr("Go to the next pane"), panes.focus_next, keys=["F6"]),
        *_tab_actions(desk, panes),
        Action("fold", tr("Fold or unfold the tabs"), panes.toggle_tabs_folded, keys=["Ctrl+J"]),
        Action("enlarge", tr("More or less room for the tabs"), panes.toggle_tabs_enlarged, keys=["Ctrl+Shift+J"]),
        Separator(),
        LiveMenu("Language / 言語", offer_languages),
        LiveMenu(tr("Theme"), offer_themes),
    ]
    return Menu(tr("&View"), items)


def _tab_actions(desk: Desk, panes: PaneArrangement) -> list[Action]:
    # The first two are there only among many classes or labels, so they take the last digits.
    digits = [len(TABS) - 1, len(TABS), *range(1, len(TABS) - 1)]
    return [
        Action(
            f"tab_{key}",
            str(tab.title),
            partial(panes.show_tab, key),
            keys=[f"Ctrl+{digit}"],
            enabled=partial(is_offered, key, desk),
        )
        for digit, (key, tab) in zip(digits, TABS.items(), strict=True)
    ]


def examples_menu(desk: Desk, opener: Opener, panes: PaneArrangement) -> Menu:
    def simulate() -> None:
        opener.example(FIRST)
        panes.show_tab("learn")

    lessons = [
        Action(f"lesson_{name}", tr("Lesson: {title}", title=EXAMPLE_TITLES[name]), partial(desk.go_to_lesson, name))
        for name in LESSONS
    ]
    examples = [
        Action(f"example_{name}", str(EXAMPLE_TITLES[name]), partial(opener.example, name))
        for name in EXAMPLES
        if name not in LESSONS
    ]
    items: list[MenuItem] = [
        *lessons,
        Action("leave_lesson", tr("Leave the lesson"), desk.leave_lesson, enabled=lambda: desk.lesson is not None),
        Separator(),
        Action("simulate", tr("Simulate data"), simulate),
        *examples,
    ]
    return Menu(tr("E&xamples"), items)


def help_menu(parent: QWidget, keys: Callable[[], list[tuple[str, str]]], add_icon: Callable[[], None] | None) -> Menu:
    def show(page: str) -> None:
        from evaldesk.gui.dialogs.help import show_help  # the window starts without it

        show_help(parent, page, keys())

    items: list[MenuItem] = [
        Action("quick_start", tr("Quick start"), partial(show, "start"), keys=[_Key.HelpContents]),
        Action("keys", tr("Keys"), partial(show, "keys")),
        Action("definitions", tr("Definitions"), partial(show, "definitions")),
        Action("glossary", tr("English and Japanese terms"), partial(show, "terms")),
        Separator(),
        *([Action("add_icon", tr("Add an icon to double-click"), add_icon)] if add_icon else []),
        Action("about", tr("About evaldesk"), partial(show_about, parent)),
    ]
    return Menu(tr("&Help"), items)
