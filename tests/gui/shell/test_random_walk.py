"""Set EVALDESK_WALK to a number of seeds for a longer random walk."""

import os
import random

import numpy as np
import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QComboBox,
    QPushButton,
)

from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.aiming import MISTAKES_MOVED
from evaldesk.core.metrics.prices import Price
from evaldesk.core.thresholds.picks import Rule
from evaldesk.load.source import FileSource, OtherFile
from evaldesk.present.catalog import FIGURES
from evaldesk.present.scopes import SCORED, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.tables.requirements import tally_text
from evaldesk.present.text import numbers
from evaldesk.present.zone_grid import grid_of
from evaldesk.workspace import edits
from evaldesk.workspace.edits import rivals
from evaldesk.workspace.edits.counts import is_blank
from evaldesk.workspace.edits.requirements import add_requirement
from evaldesk.workspace.edits.volume import set_per_day
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.requirements import verdicts_on
from evaldesk.workspace.state import Split
from tests.evaluations import judged
from tests.gui.screen import shown_plots, stale_pixels

# They open a dialog, or reach outside the window.
LEFT_OUT = (
    "add_icon",
    "add_model",
    "open",
    "save",
    "import",
    "test_set",
    "export",
    "notes",
    "glossary",
    "quick_start",
    "keys",
    "definitions",
    "from_rates",
    "about",
    "quit",
    "paste",
    "copy",
    "lesson_virus",
)
TERMS = (
    {"costs": Cells(0.0, 5.0, 1.0, 0.0)},
    {"prevalence": 0.01},
    {"population": 1000},
    {"negatives_kept": 0.1},
    {"interval_method": "clopper-pearson"},
    {"ratio_method": "log"},
    {"interval_method": "wilson", "ratio_method": "drawn"},
)
VIEWS = ({"numbers": "percent"}, {"unit": "$", "in_money": True}, {"margin": 0.05}, {"logit_axis": True, "zooms": ()})


def walk(user, generator, files, folder):
    window, desk = user.window, user.window.desk

    def action():
        offered = [each for each in window.findChildren(QAction) if each.objectName() and each.isEnabled()]
        generator.choice([each for each in offered if not each.objectName().startswith(LEFT_OUT)]).trigger()

    def option():
        view = generator.choice(window.menuBar().actions()[1:3])
        menu = generator.choice(
            [
                each.menu()
                for each in view.menu().actions()
                if each.menu() and each.isVisible() and "Language" not in each.text()
            ]
        )
        menu.aboutToShow.emit()
        if offered := [
            each
            for each in menu.actions()
            if each.isEnabled() and each.text() and not each.text().endswith("…") and not each.menu()
        ]:
            generator.choice(offered).trigger()

    def drag():
        if SCORED.covers(desk.evaluation):
            low, high = user.find("histogram").figure.x.range
            user.drag(generator.uniform(low, high), generator.uniform(low, high), meanwhile=in_a_frame)

    def in_a_frame():
        if generator.random() < 0.3:
            user.settle()
            assert_shows_a_fresh_evaluation(user)

    def type_count():
        size = len(desk.evaluation.classes)
        user.grid.model().setData(
            user.grid.model().index(generator.randrange(size), generator.randrange(size)),
            generator.choice(["0", "7", "-1", "1e12"]),
        )

    def type_metric():
        if TWO_CLASS.covers(desk.evaluation):
            desk.apply(edits.set_metric, generator.choice(list(MISTAKES_MOVED)), generator.random())

    def click_table():
        tables = [
            each
            for each in window.findChildren(QAbstractScrollArea)
            if each.objectName().endswith(("_table", "_grid")) and each.isVisible()
        ]
        view = generator.choice(tables)
        if view.model().rowCount():
            user.click_cell(
                view,
                generator.randrange(min(9, view.model().rowCount())),
                generator.randrange(min(3, view.model().columnCount())),
            )

    def choose():
        combo = generator.choice([each for each in window.findChildren(QComboBox) if each.isVisible() and each.count()])
        combo.activated.emit(generator.randrange(combo.count()))

    def press():
        kinds = ("link", "chip", "page")
        offered = [
            each for each in window.findChildren(QPushButton) if each.isVisible() and each.property("role") in kinds
        ]
        generator.choice(
            [each for each in offered if not each.menu() and not each.text().endswith(("…", "virus"))]
        ).click()

    def export():
        user.will_choose(folder / generator.choice(["out.json", "out.md", "out.evaldesk"]))
        window.exporter.report()

    def terms():
        desk.apply(edits.change_terms, **generator.choice(TERMS))

    def view():
        curves = tuple(generator.sample([name for name, entry in FIGURES.items() if entry.among_curves], 3))
        desk.apply(edits.change_view, **generator.choice([*VIEWS, {"curves": curves}, {"curves": curves}]))
        window.show_tab("curves")

    def sampling():
        if columns := desk.evaluation.loaded.columns:
            desk.apply(generator.choice([edits.set_weight, edits.set_cluster]), generator.choice([None, *columns]))

    def require():
        desk.apply(add_requirement, generator.choice(["recall>=0.7", "accuracy.low>=0.8", "mcc.change>=0"]))

    def leave_out():
        desk.apply(edits.leave_out, generator.choice(desk.evaluation.loaded.data.classes))

    def zoom():
        plot = generator.choice(shown_plots(user) or [user.grid])
        user.wheel(plot, plot.rect().center(), generator.choice([2, 2, -3]))

    def policy():
        if TWO_CLASS_SCORES.covers(desk.evaluation):
            desk.apply(
                *generator.choice(
                    [
                        (edits.add_review,),
                        (edits.set_review_rule, Rule("recall", 0.9)),
                        (edits.set_review_budget, 40),
                        (set_per_day, "500"),
                        (edits.set_price, "fn", Price(0.1, "id")),
                        (edits.set_price, "review", Price(0.5)),
                    ]
                )
            )

    def turn():
        """What changes the sweep and leaves the rows as they are."""
        if TWO_CLASS_SCORES.covers(desk.evaluation):
            generator.choice(
                [lambda: user.act("reverse"), lambda: desk.apply(edits.set_positive, desk.evaluation.classes[1])]
            )()

    def load():
        window.opener.open(FileSource.at(generator.choice(files)))

    def add_model():
        if isinstance(desk.evaluation.workspace.source, FileSource):
            desk.apply(rivals.add_files, [OtherFile(FileSource.at(generator.choice(files)))])

    def name_classes():
        names = desk.evaluation.loaded.label_names or desk.evaluation.loaded.data.classes
        desk.apply(edits.name_classes, generator.sample(names, generator.choice([1, 2])), generator.choice("xyb"))

    def split():
        if desk.evaluation.loaded.columns:
            desk.apply(edits.change, by=Split(generator.choice(desk.evaluation.loaded.columns)))
            window.show_tab("groups")

    return generator.choice(
        [
            action,
            action,
            action,
            option,
            drag,
            drag,
            type_count,
            type_metric,
            click_table,
            click_table,
            choose,
            press,
            export,
            terms,
            view,
            sampling,
            require,
            leave_out,
            zoom,
            policy,
            turn,
            turn,
            load,
            add_model,
            name_classes,
            split,
            desk.undo,
        ]
    )


def assert_shows_a_fresh_evaluation(user):
    """Every cache hangs on the rows that were loaded, so reading them again into another store shares none."""
    fresh = judged(user.window.desk.history.present)
    assert fresh.loaded is not user.window.desk.evaluation.loaded
    grid = grid_of(fresh)
    rows, columns = map(range, grid.shape)
    assert user.matrix() == [[grid.count(row, column) for column in columns] for row in rows]
    keys = fresh.keys if user.window.panes.metrics.more.isChecked() else fresh.keys_on_show
    wanted = [numbers.value_text(key, fresh.value(key), fresh.view) for key in keys]
    if is_blank(fresh):
        assert "Type the counts into the table" in user.says()
    else:
        assert [row[1] for row in user.cells("metrics_table")] == wanted
        if not user.window.desk.dragging:  # an interval that is slow waits for the hand to let go
            intervals = [numbers.interval_text(key, fresh.value(key), fresh.view) for key in keys]
            assert [row[3] for row in user.cells("metrics_table")] == intervals
    if verdicts := verdicts_on(fresh):
        assert tally_text(verdicts) in user.says()
    assert not stale_pixels(user)
    if TWO_CLASS_SCORES.covers(fresh):  # counted with no sweep at all
        compare = np.less_equal if fresh.workspace.lower_is_positive else np.greater_equal
        flagged, positive = (
            compare(np.nan_to_num(fresh.score.values), fresh.threshold),  # the largest float stands for infinity
            fresh.predictions.truth == fresh.positive.index,
        )
        amounts = fresh.predictions.sampling.times
        counted = [[amounts(actual & said).sum() for said in (flagged, ~flagged)] for actual in (positive, ~positive)]
        assert user.window.desk.evaluation.observed.counts == pytest.approx(np.array(counted))


@pytest.mark.parametrize("seed", range(int(os.environ.get("EVALDESK_WALK", 3))))
def test_after_any_steps_the_window_equals_a_fresh_evaluation(user, payments, tmp_path, seed):
    (tmp_path / "labels.csv").write_text("actual,predicted\n" + "b,b\nc,b\nd,d\nc,a\n" * 5)
    (tmp_path / "one.csv").write_text("label,score\n0,1\n0,3\n0,inf\n")
    (tmp_path / "tags.csv").write_text("a,b,p_a,p_b\n" + "1,1,0.9,0.4\n0,1,0.6,0.7\n1,0,0.3,0.2\n0,0,0.1,0.55\n" * 5)
    names = ("labels.csv", "one.csv", "tags.csv", "absent.csv")
    files, generator = [payments.path, payments.path, *(tmp_path / name for name in names)], random.Random(seed)
    for _ in range(80):
        walk(user, generator, files, tmp_path)()
        user.settle()
        if user.question():
            user.answer(generator.choice(["Discard", "Discard", "Cancel"]))
        assert_shows_a_fresh_evaluation(user)


def test_the_walks_check_sees_a_stale_sweep(user, monkeypatch):
    assert_shows_a_fresh_evaluation(user)
    sweeps, sweep = {}, stages.sweep  # a cache that forgets the direction
    monkeypatch.setattr(stages, "sweep", lambda data, *rest: sweeps.setdefault((data, *rest[:1]), sweep(data, *rest)))
    user.drag(0.5, 0.4)
    user.act("reverse")
    with pytest.raises(AssertionError):
        assert_shows_a_fresh_evaluation(user)
