"""A frame of a drag describes and repaints only what moved. It must leave what drawing everything would."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject

from evaldesk.gui.plot import interaction
from evaldesk.workspace import edits
from tests.gui.screen import on_screen, shown_plots, stale_pixels

PAYMENTS = {"example": "payments"}
PRICED = PAYMENTS | {"cost": "fn=amount,fp=0.3*amount,review=2"}
RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.random(400) < 0.3
CASES = {
    "plain": (PAYMENTS, ("roc", "pr", "thresholds")),
    "probabilities": (PAYMENTS | {"cost": "fn=9,fp=1"}, ("calibration", "decision", "cost")),
    "two lines": (PRICED | {"threshold": 0.7, "review": 0.3}, ("cost", "gains", "thresholds")),
    "from a rule": (PAYMENTS | {"pick": "f1", "lower_is_positive": True}, ("roc", "pr", "thresholds")),
    "from a what-if": (PAYMENTS | {"what_if": "9,1;2,8"}, ("roc", "prevalence", "thresholds")),
    "models": (
        {"truth": TRUTH, "score": {"a": RANDOM.random(400) * 0.7 + 0.3 * TRUTH, "b": RANDOM.random(400).round(1)}},
        ("roc", "pr", "decision"),
    ),
    "ratings": ({"truth": TRUTH, "score": RANDOM.integers(1, 5, 400) + TRUTH}, ("roc", "pr", "thresholds")),
    "many classes": ({"example": "digits"}, ("calibration",)),
}


def hold(user, options, curves):
    user.window.desk.apply(edits.change_view, curves=curves, **options)
    user.tab("curves")
    plot = user.find("histogram")
    low, high = plot.figure.x.range

    def move(share, kind=QEvent.Type.MouseMove):
        user.mouse(plot, kind, user.spot(plot, low + share * (high - low)))

    move(0.55, QEvent.Type.MouseButtonPress)
    return move


@pytest.mark.parametrize("view", [{}, {"overlaid": True, "log_counts": True}])
@pytest.mark.parametrize("case", CASES)
def test_every_frame_of_a_drag_leaves_the_picture_of_a_fresh_drawing(start, case, view):
    options, curves = CASES[case]
    user = start(**options)
    move = hold(user, view, curves)
    assert len(shown_plots(user)) == 1 + len(curves)
    for share in (0.56, 0.561, 0.8, 0.99, 0.97, 0.4, 0.33, 0.02):
        move(share)
        user.settle()
        assert not stale_pixels(user), share
    move(0.02, QEvent.Type.MouseButtonRelease)


def test_the_check_sees_a_place_that_was_not_repainted(start, monkeypatch):
    user = start(**PAYMENTS)
    move = hold(user, {}, ("roc",))
    move(0.6)
    on_screen(user.window)
    monkeypatch.setattr("evaldesk.gui.plot.changes.BLUR", -4)
    move(0.9)
    assert stale_pixels(user)


def test_a_frame_describes_no_figure_and_repaints_a_small_part_of_a_curve(start, monkeypatch):
    user = start(**PAYMENTS)
    move = hold(user, {}, ("roc", "pr", "thresholds"))
    move(0.56)
    on_screen(user.window)
    shares = {}

    class Watcher(QObject):
        def eventFilter(self, viewport, event):
            if event.type() == QEvent.Type.Paint:
                shares[viewport.parent().name] = event.rect().width() / viewport.width()
            return False

    watcher = Watcher()
    for plot in shown_plots(user):
        plot.viewport().installEventFilter(watcher)
    with monkeypatch.context() as patch:
        patch.setattr(interaction, "figure_named", None)
        move(0.6)
        on_screen(user.window)
    assert len(shares) == 4 and max(shares.values()) < 0.4


def test_the_decision_curve_marks_the_net_benefit_at_the_line(start):
    user = start(truth=[1, 1, 1, 0, 0], score=[0.9, 0.8, 0.1, 0.7, 0.1], threshold=0.2)
    user.window.desk.apply(edits.change_view, curves=("decision",))
    user.settle()
    assert user.marks("decision")["point"].y.tolist() == [pytest.approx(2 / 5 - 1 / 5 * 0.2 / 0.8)]


def test_curves_that_changed_behind_another_tab_are_drawn_on_coming_back(start):
    user = start(**PAYMENTS)
    user.window.desk.apply(edits.change_view, curves=("gains", "pr", "roc"))
    user.tab("rows")
    user.act("undo")
    slots = user.tab("curves").slots
    assert [slot.plot.figure.name for slot in slots] == ["roc", "pr", "thresholds"]
