"""What counts alone can tell, from the user's input to the user's output."""

import csv
import math
import random

import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

import evaldesk


def random_counts(seed):
    pick = random.Random(seed)
    return [[pick.randint(20, 300), pick.randint(1, 60)], [pick.randint(1, 90), pick.randint(20, 900)]]


def points(tmp_path, name, **options):
    evaldesk.evaluate(figure={name: tmp_path / "points.csv"}, **options)
    with (tmp_path / "points.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("seed", range(6))
def test_the_odds_ratio_and_the_p_value_are_those_of_statsmodels_and_scipy(seed):
    counts = random_counts(seed)
    metrics = evaldesk.evaluate(counts=counts).to_dict()["metrics"]
    table = Table2x2(counts)
    assert list(metrics["odds_ratio"].values()) == pytest.approx([table.oddsratio, *table.oddsratio_confint()])
    chi_square = metrics["chi_square"]
    assert chi_square["p"] == pytest.approx(stats.chi2_contingency(counts, correction=False).pvalue, rel=1e-9, abs=0)
    assert chi_square["low"] < chi_square["value"] < chi_square["high"]


def test_the_report_has_the_p_value_in_place_of_the_interval():
    line = next(line for line in str(evaldesk.evaluate(counts="12,8;7,13")).splitlines() if "χ²" in line)
    assert line.split() == ["χ²", "2.506", "p", "=", "0.113"]


@pytest.mark.parametrize("seed", range(8))
def test_a_study_needs_the_fewest_cases_whose_interval_is_narrow_enough(seed):
    pick = random.Random(seed)
    (tp, fn), (fp, tn) = counts = [[50, 0], [5, 5]] if seed == 0 else random_counts(seed)
    margin, level, prevalence = pick.choice([0.01, 0.05, 0.2]), pick.choice([0.9, 0.95]), pick.choice([None, 0.125])
    study = evaldesk.evaluate(counts=counts, margin=margin, level=level, prevalence=prevalence).to_dict()["study"]
    share = prevalence or (tp + fn) / (tp + fn + fp + tn)
    for key, rate, of_all in (("recall", tp / (tp + fn), share), ("specificity", tn / (tn + fp), 1 - share)):

        def width(trials, rate=rate):
            low, high = proportion_confint(rate * trials, trials, 1 - level, "wilson")
            return high - low

        needed = study[key]["of_class"]
        assert width(needed) <= 2 * margin < width(needed - 1)
        assert study[key]["cases"] == math.ceil(round(needed / of_all, 9))
    assert study["cases"] == max(study["recall"]["cases"], study["specificity"]["cases"])


@pytest.mark.parametrize("margin", [0, 5, -0.05])
def test_a_margin_out_of_range_is_refused(margin):
    with pytest.raises(evaldesk.InputError, match="margin must be between"):
        evaldesk.evaluate(counts="1,2;3,4", margin=margin)


@pytest.mark.parametrize("seed", range(3))
def test_the_predictive_values_follow_bayes_and_their_bands_are_the_restated_intervals(tmp_path, seed):
    (tp, fn), (fp, tn) = counts = random_counts(seed)
    recall, specificity = tp / (tp + fn), tn / (tn + fp)
    curves = {}
    for row in points(tmp_path, "prevalence", counts=counts):
        curves.setdefault(row["series"], {})[float(row["Prevalence"])] = float(row["Value"])
    for share, value in curves["Precision"].items():
        assert value == pytest.approx(recall * share / (recall * share + (1 - specificity) * (1 - share)))
    for share, value in curves["NPV"].items():
        assert value == pytest.approx(specificity * (1 - share) / (specificity * (1 - share) + (1 - recall) * share))
    share = list(curves["NPV"])[40]
    restated = evaldesk.evaluate(counts=counts, prevalence=share).to_dict()["metrics"]
    for key in ("precision", "npv"):
        assert [curves[f"{key} {end}"][share] for end in ("low", "high")] == pytest.approx(
            [restated[key]["low"], restated[key]["high"]]
        )


def test_the_point_in_roc_space_has_wilsons_intervals(tmp_path):
    rows = points(tmp_path, "roc", counts="26,15;14,58", scenario={"paper": "9,1;2,8"})
    numbers = [(row["series"].split(":")[0], *(float(cell) for cell in list(row.values())[:4] if cell)) for row in rows]
    alarms, recall = (proportion_confint(*each, method="wilson") for each in ((14, 72), (26, 41)))
    assert [name for name, *_ in numbers] == ["scenario0", "point intervals", "point intervals", "point"]
    assert [each for _, *row in numbers for each in row] == pytest.approx(
        [0.2, 0.9, alarms[0], 26 / 41, alarms[1], 26 / 41, 14 / 72, recall[0], 14 / 72, recall[1], 14 / 72, 26 / 41]
    )


@pytest.mark.parametrize(
    ("options", "people"),
    [
        ({"counts": "40,10;25,125"}, {"TP 200": 200, "FN 50": 50, "FP 125": 125, "TN 625": 625}),
        ({"counts": "90,10;4,96", "prevalence": 0.1}, {"TP 90": 90, "FN 10": 10, "FP 36": 36, "TN 864": 864}),
        ({"counts": "1,1;1,0"}, {"TP 333": 333, "FN 334": 334, "FP 333": 333}),
    ],
)
def test_there_is_a_dot_for_each_of_a_thousand_people(tmp_path, options, people):
    rows = points(tmp_path, "people", **options)
    names = [row["series"].split(" · ")[0] for row in rows]
    assert {name: names.count(name) for name in names} == people
    assert len({(row["x"], row["y"]) for row in rows}) == 1000


def test_a_cell_too_small_for_a_dot_is_not_said_to_be_empty(tmp_path):
    evaldesk.evaluate(counts="9,1;0,999990", figure={"people": tmp_path / "people.svg"})
    picture = (tmp_path / "people.svg").read_text(encoding="utf-8")
    assert all(words in picture for words in ("TP &lt;1 ", "FN &lt;1 ", "FP 0 "))


def test_clinical_use_changes_how_counts_are_shown_and_not_how_they_are_read():
    result = evaldesk.evaluate(counts="40,10;25,125", what_if="45,5;30,120", scenario={"a": "1,2;3,4"}, clinical=True)
    report = result.to_dict()
    assert (report["observed"]["matrix"], report["matrix"]) == ([[40, 10], [25, 125]], [[45, 5], [30, 120]])
    assert report["scenarios"][0]["matrix"] == [[1, 2], [3, 4]]
    assert "prevalence_assumed" in [warning["code"] for warning in report["warnings"]]
    line = next(line for line in str(result).splitlines() if "Sensitivity" in line)
    assert line.split()[:7] == ["Sensitivity", "90.0%", "78.6%", "95.7%", "45/50", "+10.0", "pts"]
    assert "Test result \\ Reference" in str(result)


def test_a_percentage_is_never_rounded_to_look_perfect():
    text = str(evaldesk.evaluate(counts="9999,1;1,99999", clinical=True))
    assert "100.0%" not in text and "99.99%" in text
