"""A frame of a drag describes and repaints only what moved. It must leave what drawing everything would."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from evaldesk.gui.plot import interaction
from evaldesk.gui.plot.interaction import Plot
from evaldesk.workspace import edits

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


def pixels(picture):
    image = picture.toImage()
    image.convertTo(image.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(int)


def on_screen(window):
    """What the frames so far have left there. `grab` would paint it all again."""
    for _ in range(3):
        QApplication.processEvents()
    return pixels(window.screen().grabWindow(window.winId()))


def shown_plots(user):
    return [plot for plot in user.window.findChildren(Plot) if plot.isVisible()]


def stale_pixels(user):
    """In the plots, between what is on the screen and what they show once described and painted afresh."""
    screen, count = on_screen(user.window), 0
    for plot in shown_plots(user):
        plot.draw(user.window.desk.evaluation)
        fresh = pixels(plot.viewport().grab())
        corner = plot.viewport().mapTo(user.window, plot.viewport().rect().topLeft())
        left = screen[corner.y() :, corner.x() :][: len(fresh), : fresh.shape[1]]
        count += np.count_nonzero(abs(left - fresh) > 2)  # a gradient is rounded by where it lies in the picture
    return count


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
