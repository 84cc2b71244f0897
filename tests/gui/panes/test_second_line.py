"""Two lines and money in the window. All data is simulated."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

import evaldesk
from evaldesk.workspace.edits.volume import set_per_day
from evaldesk.workspace.evaluation.comparing.models import each_model


def review(user):
    return float(user.find("review_box").text())


def counted(payments, first, second):
    (tp, _), (fp, _) = payments.matrix(first)
    (caught, fn), (flagged, tn) = payments.matrix(second)
    return [[tp, caught - tp, fn], [fp, flagged - fp, tn]]


def field(user, name):
    return next(
        each for each in user.window.findChildren(QLineEdit) if each.isVisible() and each.accessibleName() == name
    )


@pytest.fixture
def banded(start, payments):
    return start(payments.path, score="score", threshold=0.6, review=0.4)


def test_one_click_adds_the_line_and_nothing_moves(user, payments):
    before = user.places()
    user.click("Add a second line")
    assert review(user) < user.threshold() == 0.5
    assert user.matrix() == counted(payments, 0.5, review(user))
    assert "Share reviewed" in user.metrics() and user.places() == before
    user.click("Remove the second line")
    assert user.matrix() == payments.matrix(0.5) and "Share reviewed" not in user.metrics()


def test_both_lines_are_dragged_and_each_drag_is_undone(banded, payments):
    def shown():
        assert banded.matrix() == counted(payments, banded.threshold(), review(banded))
        return banded.threshold(), review(banded)

    banded.drag(0.4, 0.25)
    assert shown() == pytest.approx((0.6, 0.25), abs=0.005)
    banded.drag(0.6, 0.75)
    assert shown() == pytest.approx((0.75, 0.25), abs=0.005)
    reviewed = np.sum(banded.matrix(), axis=0)[1]
    assert banded.metrics()["Share reviewed"] == f"{reviewed / 600:.3f}"
    banded.act("undo")
    assert shown() == pytest.approx((0.6, 0.25), abs=0.005)
    banded.act("undo")
    assert shown() == (0.6, 0.4)
    banded.act("redo")
    assert shown() == pytest.approx((0.6, 0.25), abs=0.005)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(("start_at", "end_at"), [(0.4, 0.8), (0.6, 0.2)])
def test_the_lines_never_cross_and_can_be_parted_again(start, payments, lower, start_at, end_at):
    first, second = (0.4, 0.6) if lower else (0.6, 0.4)
    user = start(payments.path, score="score", threshold=first, review=second, lower_is_positive=lower)
    user.drag(start_at, end_at)
    met = user.threshold()
    assert review(user) == met and np.sum(user.matrix(), axis=0)[1] == 0
    user.drag(met + (0.003 if lower else -0.003), 0.9 if lower else 0.1)
    assert (user.threshold(), review(user)) == pytest.approx((met, 0.9 if lower else 0.1), abs=0.01)


def test_the_second_line_is_typed_stepped_and_ruled(banded, payments):
    box = banded.find("review_box")
    banded.enter(box, "0.3")
    banded.press(box, Qt.Key.Key_Up)
    assert banded.matrix() == counted(payments, 0.6, 0.31)
    banded.enter(box, "0.9")
    assert "must be ≤ 0.6" in banded.says() and banded.matrix() == counted(payments, 0.6, 0.31)
    banded.enter(box, "recall>=0.95")
    positives = np.sort(payments.old[payments.truth])
    assert review(banded) == positives[int(0.05 * len(positives))]


def test_a_second_line_that_was_carried_along_is_where_it_is_seen_for_every_model(start, payments):
    user = start(payments.path, score=["score", "challenger"], threshold=0.6, review=0.4)
    user.drag(0.6, 0.2)
    assert [model.review for model in each_model(user.window.desk.evaluation)] == [review(user)] * 2


def test_each_of_the_six_cells_opens_its_rows(banded, payments):
    for row, counts in enumerate(counted(payments, 0.6, 0.4)):
        for column, count in enumerate(counts):
            banded.click_cell(banded.grid, row, column)
            assert banded.find("rows_table").model().rowCount() == count > 0


def test_a_pinned_band_comes_back(banded, payments):
    banded.act("pin")
    banded.click("Remove the second line")
    banded.tab("compare")
    banded.click_cell(banded.find("scenarios_table"), 0, 2)
    assert banded.matrix() == counted(payments, 0.6, 0.4)


def test_a_bad_cost_is_refused_and_what_was_set_stays(start):
    user = start(example="payments", cost="fn=amount")
    before = user.metrics()
    user.tab("decide")
    user.click("Costs")
    user.enter(field(user, "FN · missed"), "merchant")
    assert "is no amount" in user.says() and user.metrics() == before


def test_a_column_that_holds_no_dates_is_refused_as_the_day(start, write):
    user = start(write("label,predicted,shop\n" + "1,1,a\n0,1,b\n0,0,a\n" * 2))
    user.window.desk.apply(set_per_day, "shop")
    user.settle()
    assert "holds no dates" in user.says() and user.window.desk.evaluation.population is None


def test_a_days_budget_and_prices_give_what_the_report_gives(start):
    user = start(example="payments")
    user.tab("decide")
    user.click("Costs")
    user.enter(field(user, "FN · missed"), "1*amount")
    user.enter(field(user, "FP · false alarm"), "0.3*amount")
    user.click("Review")
    user.enter(field(user, "Cost of a review"), "1")
    user.click("Count a day from “date”")
    user.enter(field(user, "Reviews at most"), "500")
    options = {"cost": "fn=amount,fp=0.3*amount,review=1", "per_day": "date", "review_budget": 500}
    wanted = evaldesk.evaluate(example="payments", pick="cost", review="cost", **options).to_dict()["review"]
    assert user.matrix() == wanted["matrix"]
    assert user.metrics()["Cost a day"] == f"${wanted['cost']['value']:,.0f}"
    assert 450 < int(user.metrics()["Reviews a day"]) <= 500
