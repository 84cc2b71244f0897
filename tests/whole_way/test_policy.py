"""Two lines and money, from what a user hands over to what `evaldesk.evaluate` answers. All data is simulated."""

import csv
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.stats.proportion import proportion_confint

import evaldesk
from evaldesk.resource_files import resource
from tests.whole_way.policies import Rows, random_rows
from tests.whole_way.ways_in import FILES, FRAMES, handed_over


def some_lines(random, rows):
    first, second = sorted(random.integers(1, len(rows.thresholds), size=2))
    return rows.thresholds[first], rows.thresholds[second]


def report_of(rows, lines, /, **options):
    return evaldesk.evaluate(rows.columns, **rows.options | options, threshold=lines[0], review=lines[1]).to_dict()


def assert_values(found, wanted):
    values = {key: found[key]["value"] for key in wanted}
    assert values == approx({key: None if each is None else float(each) for key, each in wanted.items()}, abs=1e-9)
    for key in wanted:
        assert found[key]["low"] is None or found[key]["low"] <= found[key]["value"] <= found[key]["high"], key


def assert_judged(found, rows, lines):
    first, _ = lines
    assert np.array(found["review"]["matrix"]) == approx(np.array(rows.matrix(*lines), dtype=float))
    assert np.array(found["matrix"]) == approx(np.array(rows.matrix(first, first), dtype=float)[:, ::2])
    assert_values(found["review"]["metrics"], rows.band_metrics(*lines))
    assert_values(found["review"], {"cost": rows.cost(*lines)})
    assert_values(found["metrics"], {"cost": rows.cost(first, first)})
    assert_values(found["money"]["metrics"], rows.money_metrics(*lines))


def unrestated(rows):
    return replace(rows, prevalence=None, population=None)


@pytest.mark.parametrize("way", [*FILES, *FRAMES, "two files"])
def test_every_number_by_every_way_in(randoms, tmp_path, way):
    for random in randoms():
        rows = random_rows(random, 40, 10)
        first, second = lines = some_lines(random, rows)
        given = handed_over(way, rows.columns, rows.options, tmp_path)
        cluster = {"cluster": "customer"} if random.random() < 0.3 else {}
        assert_judged(evaldesk.evaluate(**given, **cluster, threshold=first, review=second).to_dict(), rows, lines)


def test_money_with_one_line(randoms):
    for random in randoms(5):
        rows = random_rows(random, 40, 10)
        line, _ = some_lines(random, rows)
        found = evaldesk.evaluate(rows.columns, **rows.options, threshold=line).to_dict()
        everything = rows.thresholds[-1]
        assert "review" not in found
        assert_values(found["money"]["metrics"], rows.money_metrics(line, line))
        savings = {
            "over_flagging_nothing": rows.saving(line, line),
            "over_flagging_everything": rows.cost(everything, everything) - rows.cost(line, line),
        }
        assert_values(found["savings"], savings)


def test_amounts_may_be_handed_over_as_an_array():
    found = evaldesk.evaluate(
        truth=[1, 1, 0, 0], score=[0.9, 0.2, 0.6, 0.1], cost={"fn": np.array([5, 700, 11, 13]), "fp": 2}
    ).to_dict()
    assert found["metrics"]["cost"]["value"] == 702


def test_predicted_labels_have_money_too():
    columns = {"label": [1, 1, 0, 0, 0], "predicted": [1, 0, 1, 0, 0], "amount": [5, 700, 11, 13, 17]}
    found = evaldesk.evaluate(columns, cost="fn=amount,fp=2*amount").to_dict()
    assert found["metrics"]["cost"]["value"] == 722
    assert_values(found["money"]["metrics"], {"money_caught": 5, "money_missed": 700, "money_blocked": 11})


def test_each_group_is_judged_at_the_lines_of_all(randoms):
    for random in randoms(3):
        rows = unrestated(random_rows(random, 60, 10))
        lines = some_lines(random, rows)
        for name, group in report_of(rows, lines, by="shop")["groups"].items():
            assert_judged(group, rows.only(shop=name), lines)
            assert_judged(report_of(rows, lines, only={"shop": name}), rows.only(shop=name), lines)


def test_the_groups_share_out_a_day(randoms):
    rows = unrestated(random_rows(randoms()[0], 60, 10))
    found = report_of(rows, (0.5, 0.8 if rows.lower else 0.2), by="shop", per_day=1000)
    for value_in in (lambda each: each["cost"], lambda each: each["metrics"]["reviews"]):
        parts = [value_in(group["review"])["value"] for group in found["groups"].values()]
        assert sum(parts) == approx(value_in(found["review"])["value"])


def test_a_test_set_is_judged_at_the_lines_that_were_picked(randoms, tmp_path):
    for random in randoms(3):
        rows = random_rows(random, 60, 10)
        later = replace(rows, rows=random_rows(random, 45, 10).rows)
        pd.DataFrame(later.columns).to_csv(tmp_path / "later.csv", index=False)
        options = {"pick": "cost", "review": "cost", "test_set": tmp_path / "later.csv"}
        found = evaldesk.evaluate(rows.columns, **rows.options, **options).to_dict()
        assert_judged(found["test"], later, (found["threshold"], found["review"]["threshold"]))


@pytest.mark.parametrize("day", ["date", 20_000])
def test_a_test_set_does_not_move_the_band_of_a_days_budget(day):
    options = {"example": "payments", "cost": "fn=amount,fp=0.3*amount,review=1", "pick": "cost", "review": "cost"}
    options |= {"per_day": day, "review_budget": 500}
    alone = evaldesk.evaluate(**options).to_dict()
    tested = evaldesk.evaluate(**options, test_set=resource("examples/payments-simulated.csv")).to_dict()
    assert (tested["review"], tested["pick"]) == (alone["review"], alone["pick"])
    assert 450 < tested["test"]["review"]["metrics"]["reviews"]["value"] <= 500


def test_models_are_compared_each_at_its_own_lines(randoms):
    for random in randoms(3):
        rows = random_rows(random, 60, 10)
        options = rows.options | {"score": ["score", "rival"], "pick": "cost", "review": "cost"}
        models = evaldesk.evaluate(rows.columns, **options).to_dict()["models"]
        costs = []
        for model in models:
            own, lines = rows.scored_by(model["score"]), (model["threshold"], model["review"]["threshold"])
            assert_judged(model, own, lines)
            alone = evaldesk.evaluate(own.columns, **options | {"score": "score"}).to_dict()
            assert lines == (alone["threshold"], alone["review"]["threshold"])
            costs.append(own.cost(*lines))
        assert_values(models[1]["versus_first"], {"cost": costs[1] - costs[0]})


def test_a_pinned_band_keeps_its_counts_and_money(randoms):
    for random in randoms(3):
        rows = random_rows(random, 40, 10)
        pinned, shown = some_lines(random, rows), some_lines(random, rows)
        (found,) = report_of(rows, shown, scenario={"then": "{}/{}".format(*pinned)})["scenarios"]
        assert np.array(found["review"]["matrix"]) == approx(np.array(rows.matrix(*pinned), dtype=float))
        assert_values(found["metrics"], {"policy_cost": rows.cost(*pinned), "saving": rows.saving(*pinned)})


def plain_rows(size=200):
    drawn = (random_rows(np.random.default_rng(seed), size, 40) for seed in range(20))
    return replace(unrestated(next(each for each in drawn if not each.lower)), mass=None)


def test_the_shares_of_plain_rows_have_wilsons_interval():
    rows = plain_rows()
    (_, rp, fn), (fp, rn, tn) = rows.matrix(0.7, 0.3)
    fractions = {"reviewed": (rp + rn, 200), "errors_left": (fn + fp, 200 - rp - rn), "pv_cleared": (tn, tn + fn)}
    found = report_of(rows, (0.7, 0.3))["review"]["metrics"]
    for key, counts in fractions.items():
        assert (found[key]["low"], found[key]["high"]) == approx(proportion_confint(*map(int, counts), method="wilson"))


def test_each_line_may_have_its_rule():
    rows = plain_rows()
    options = {"pick": "precision>=0.8", "review": "recall>=0.97"}
    found = evaldesk.evaluate(rows.columns, **rows.options, **options).to_dict()
    alone = [evaldesk.evaluate(rows.columns, **rows.options, pick=rule).to_dict() for rule in options.values()]
    assert [found["threshold"], found["review"]["threshold"]] == [each["threshold"] for each in alone]
    metrics = found["review"]["metrics"]
    assert metrics["pv_acted"]["value"] >= 0.8 and metrics["recall_reviewed"]["value"] >= 0.97


def test_the_second_line_may_be_guaranteed():
    rows = plain_rows()
    result = evaldesk.evaluate(rows.columns, **rows.options, threshold=0.9, review="recall>=0.9 guaranteed")
    alone = evaldesk.evaluate(rows.columns, **rows.options, pick="recall>=0.9", guarantee=True).to_dict()
    assert result.to_dict()["review"]["threshold"] == alone["threshold"]
    found, missed = alone["matrix"][0]
    bound, _ = proportion_confint(found, found + missed, alpha=0.1, method="beta")
    assert bound >= 0.9 and f"{found} of {found + missed} gives a lower bound of {bound:.3f}" in str(result)


def test_rules_that_would_cross_review_nothing_and_say_so():
    rows = plain_rows()
    result = evaldesk.evaluate(rows.columns, **rows.options, pick="recall>=0.99", review="recall>=0.2")
    found = result.to_dict()
    assert "was picked by the rule “Recall ≥ 0.2”" not in str(result)
    assert found["review"]["threshold"] == found["threshold"]
    assert "review_empty" in [each["code"] for each in found["warnings"]]


def test_a_band_that_is_tuned_on_noise_does_worse_held_out():
    random, gaps = np.random.default_rng(0), []
    for _ in range(8):
        columns = {
            "label": random.integers(2, size=80),
            "score": random.random(80),
            "amount": random.lognormal(size=80),
        }
        options = {"cost": "fn=amount,fp=amount,review=0.8", "pick": "cost", "review": "cost"}
        found = evaldesk.evaluate(columns, **options).to_dict()["review"]
        assert np.sum(found["held_out"]["matrix"], axis=1).tolist() == np.sum(found["matrix"], axis=1).tolist()
        gaps.append(found["held_out"]["metrics"]["policy_cost"]["value"] - found["cost"]["value"])
    assert np.mean(gaps) > 2


def test_a_band_that_every_fold_agrees_on_is_the_same_held_out():
    counts = {(1, 0.9): 20, (1, 0.5): 10, (0, 0.5): 10, (0, 0.1): 40}
    table = [{"label": label, "score": score} for (label, score), count in counts.items() for _ in range(count)]
    rows = Rows([row | {"amount": 10 + place} for place, row in enumerate(table)], {})
    options = {"cost": "fn=amount,fp=amount,review=1", "pick": "cost", "review": "cost"}
    held_out = evaldesk.evaluate(rows.columns, **rows.options, **options).to_dict()["review"]["held_out"]
    assert held_out["matrix"] == [[20, 10, 0], [0, 10, 40]]
    assert_values(held_out["metrics"], {"policy_cost": 20, "money_caught": sum(range(10, 40))})


def test_a_day_is_counted_from_the_first_date_to_the_last():
    columns = {"label": [1, 0] * 20, "score": [0.6, 0.4] * 20, "day": ["2025-01-30", "2025-02-03"] * 20}
    found = evaldesk.evaluate(columns, review=0.3, per_day="day").to_dict()
    assert (found["per_day"], found["review"]["metrics"]["reviews"]["value"]) == (8, 4)


def two_weeks():
    """A row is reviewed, and costs 2, if its score is 0.4. One day has ten of them, and each other day one."""
    days = [f"2025-03-{day:02}" for day in range(3, 17)]
    reviewed = [*days, *[days[8]] * 9]
    rows = [(1, 0.9, day, "a") for day in days] + [(0, 0.4, day, "ab"[day == days[8]]) for day in reviewed]
    rows += [(0, 0.1, days[0], "a")] * 5  # which makes three rows a day
    columns = dict(zip(("label", "score", "day", "shop"), map(list, zip(*rows, strict=True)), strict=True))
    return columns | {"w": [2] * len(rows)}, {"review": 0.3, "cost": "review=2", "per_day": "day", "score": "score"}


@pytest.mark.parametrize(
    ("options", "reviews"),
    [
        ({"by": "day", "period": "day"}, {"2025-03-03": 1, "2025-03-11": 10}),
        ({"by": "day", "period": "week"}, {"2025-W10": 1, "2025-W11": 16 / 7}),
        ({"by": "shop"}, {"a": 13 / 14, "b": 10 / 14}),
        ({"by": "shop", "only": {"day": "2025-03-11"}, "only_period": {"day": "day"}}, {"b": 10}),
    ],
)
def test_a_period_has_its_own_days_and_any_other_group_its_share_of_all(options, reviews):
    columns, settings = two_weeks()
    groups = evaldesk.evaluate(columns, **settings, **options).to_dict()["groups"]
    for name, count in reviews.items():
        assert_values(groups[name]["review"]["metrics"], {"reviews": count})
        assert_values(groups[name]["review"], {"cost": 2 * count})


def test_a_day_that_was_counted_from_dates_follows_the_weights(tmp_path):
    columns, settings = two_weeks()
    assert evaldesk.evaluate(columns, **settings, out=tmp_path / "a.evaldesk").to_dict()["per_day"] == 3
    assert evaldesk.evaluate(tmp_path / "a.evaldesk", weight="w").to_dict()["per_day"] == 6


def test_a_model_on_another_scale_gets_a_band_of_the_same_size_or_a_warning():
    columns = plain_rows().columns
    columns["rival"] = [1000 * score + 5 for score in columns["score"]]
    options = {"truth": "label", "score": ["score", "rival"], "review": 0.2}
    first, other = evaldesk.evaluate(columns, **options).to_dict()["models"]
    assert other["review"]["matrix"] == first["review"]["matrix"]
    warnings = evaldesk.evaluate(columns, **options, model_threshold={"rival": 100}).to_dict()["warnings"]
    assert any(each["code"] == "review_empty" and "rival" in each["message"] for each in warnings)


def test_a_study_is_sized_for_the_recall_of_the_line_that_rules_out():
    rows = plain_rows()
    first, second = (report_of(rows, (line, None), margin=0.05)["study"] for line in (0.7, 0.3))
    both = report_of(rows, (0.7, 0.3), margin=0.05)["study"]
    assert (both["recall"], both["specificity"]) == (second["recall"], first["specificity"])
    assert first["recall"] != second["recall"]


def test_the_fees_of_reviews_are_no_money_to_catch():
    rows = replace(plain_rows(), prices={"fn": (5, None), "review": (1, "fee")})
    found = report_of(rows, (0.7, 0.3))
    assert_values(found["review"], {"cost": rows.cost(0.7, 0.3)})
    assert "money" not in found


def test_models_of_one_class_cannot_be_restated_and_are_still_reported():
    columns = {"label": [1, 1, 1], "old": [0.1, 0.4, 0.9], "new": [0.2, 0.6, 0.9]}
    result = evaldesk.evaluate(columns, score=["old", "new"], positive=1, review=0.3, prevalence=0.1)
    assert "Models" in str(result) and result.to_dict()["review"]["metrics"]["reviews"]["value"] is None


def test_the_rows_of_a_reviewed_cell_are_exported(tmp_path):
    rows = plain_rows(60)
    report_of(rows, (0.7, 0.3), rows={cell: tmp_path / f"{cell}.csv" for cell in ("rp", "rn", "fn")})
    for cell, label, zone in (("rp", 1, 1), ("rn", 0, 1), ("fn", 1, 2)):
        wanted = [row["score"] for row in rows.only(label=label).rows if rows.zone(row, 0.7, 0.3) == zone]
        with (tmp_path / f"{cell}.csv").open(encoding="utf-8-sig") as file:
            assert sorted(float(row["score"]) for row in csv.DictReader(file)) == sorted(wanted) != []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"example": "weather", "threshold": 0.4, "review": 0.6}, "must be ≤ 0.4"),
        ({"example": "weather", "threshold": 0.4, "review": 0.3, "lower_is_positive": True}, "must be ≥ 0.4"),
        ({"example": "weather", "review": "cost"}, "needs costs"),
        ({"example": "weather", "review": 0.3, "what_if": "1,2;3,4"}, "--what-if"),
        ({"example": "weather", "review_budget": 5}, "goes with --review"),
        ({"example": "weather", "cost": "fn=amount"}, "simulated rows have no amounts"),
        ({"example": "payments", "cost": "fn=price"}, "price"),
        ({"example": "payments", "cost": "fn=weight"}, "cannot be an amount too"),
        ({"example": "payments", "per_day": "merchant"}, "holds no dates"),
        ({"example": "payments", "per_day": 5, "population": 5}, "only one of"),
        ({"example": "digits", "review": 0.3}, "two classes"),
        ({"counts": "1,2;3,4", "review": 0.3}, "needs scores"),
        ({"counts": "1,2;3,4", "cost": "fn=amount"}, "has no columns"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(options, words):
    with pytest.raises(evaldesk.InputError, match=words):
        evaldesk.evaluate(**options)


def test_typed_counts_have_no_money_and_say_why():
    found = evaldesk.evaluate(example="payments", cost="fn=amount", what_if="1,2;3,4").to_dict()
    assert found["metrics"]["cost"]["value"] is None and "counts alone" in found["metrics"]["cost"]["undefined"]
