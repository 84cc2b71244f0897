"""Weights and clusters, from what a user hands over to what `evaldesk.evaluate` answers. All data is simulated."""

import csv
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import evaldesk
from evaldesk.export.outputs import write_report
from evaldesk.workspace.edits.scenarios import counts_alone
from evaldesk.workspace.evaluation import prepared
from evaldesk.workspace.saving import workspace_file
from evaldesk.workspace.store import Store
from tests.whole_way.cases import SHAPES, random_case
from tests.whole_way.test_numbers import by_scikit_learn, judged, places_of
from tests.whole_way.ways_in import WAYS_IN


def some_weights(random, rows):
    """Whole, fractional, tiny or huge, and as often as not with a few of 0."""
    weights = [random.integers(1, 30, rows), random.lognormal(0, 1.5, rows).round(3)][random.integers(2)] + 0.0
    weights[1:][random.random(rows - 1) < random.choice([0, 0.15])] = 0
    return (weights * random.choice([1, 1, 1e-4, 1e6])).round(9)


def with_columns(**added):
    def change(columns, roles):
        return columns | {f"my_{role}": list(cells) for role, cells in added.items()}, roles | {
            role: f"my_{role}" for role in added
        }

    return change


def values_of(report):
    return {key: found["value"] for key, found in report["metrics"].items()}


def assert_weighted_as_in_scikit_learn(found, case, weights):
    order = places_of(found, case)
    with warnings.catch_warnings(action="ignore"):
        matrix = metrics.confusion_matrix(case.actual, case.said, labels=order, sample_weight=weights)
        rows = metrics.confusion_matrix(case.actual, case.said, labels=order, sample_weight=(weights > 0) * 1)
        wanted = by_scikit_learn(case.rows(weights > 0), order, weights[weights > 0])
    assert np.array(found["matrix"]) == approx(matrix, rel=1e-9)
    assert found["matrix_rows"] == rows.tolist()
    assert found["rows"] == approx({"used": len(weights), "skipped": 0, "weight": weights.sum()})
    values = {key: np.nan if (value := found["metrics"][key]["value"]) is None else value for key in wanted}
    assert values == approx(wanted, nan_ok=True, abs=1e-6)
    for each in found["metrics"].values():
        assert each["low"] is None or each["low"] <= each["value"] <= each["high"]


@pytest.mark.parametrize("way", WAYS_IN)
def test_weights_in_every_shape_and_format_agree_with_scikit_learn(randoms, tmp_path, way):
    for random in randoms(2):
        case = random_case(random, str(random.choice(SHAPES)))
        weights = some_weights(random, len(case.actual))
        added = {"weight": weights.tolist()}
        if random.random() < 0.5:
            added["cluster"] = [f"p{code}" for code in random.integers(8, size=len(weights))]
        assert_weighted_as_in_scikit_learn(judged(case, tmp_path, way, with_columns(**added)), case, weights)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("role", ["weight", "cluster"])
def test_weights_of_1_and_any_clusters_change_no_value(randoms, tmp_path, shape, role):
    for random in randoms(2):
        case = random_case(random, shape)
        cells = [1] * len(case.actual) if role == "weight" else random.integers(6, size=len(case.actual)).tolist()
        plain, found = judged(case, tmp_path), judged(case, tmp_path, change=with_columns(**{role: cells}))
        assert (found["matrix"], found["threshold"]) == (plain["matrix"], plain["threshold"])
        assert values_of(found) == approx(values_of(plain))


@dataclass
class Scored:
    frame: pd.DataFrame

    @classmethod
    def drawn(cls, random, rows=160):
        truth = random.random(rows) < 0.4
        old, new = ((1 / (1 + np.exp(1 - random.normal(gap * truth)))).round(2).clip(0.01, 0.99) for gap in (1.5, 2))
        columns = {"y": truth * 1, "old": old, "new": new, "w": some_weights(random, rows)}
        columns |= {"who": random.integers(25, size=rows), "site": random.choice(list("abc"), rows)}
        return cls(pd.DataFrame(columns))

    def report(self, **options):
        return evaldesk.evaluate(self.frame, **{"truth": "y", "score": "old", "weight": "w"} | options).to_dict()

    def matrix(self, flagged, rows=slice(None)):
        frame = self.frame[rows]
        return metrics.confusion_matrix(frame.y, flagged[rows] * 1, labels=[1, 0], sample_weight=frame.w)


@pytest.fixture
def files(randoms):
    return [Scored.drawn(random) for random in randoms(2)]


def test_the_metrics_of_probabilities_are_weighted(files):
    for each in files:
        frame, found = each.frame, values_of(each.report())
        logits = np.log(frame.old / (1 - frame.old)).to_frame()
        fit = LogisticRegression(C=np.inf, tol=1e-12).fit(logits, frame.y, sample_weight=frame.w / frame.w.mean())
        assert found["log_loss"] == approx(metrics.log_loss(frame.y, frame.old, sample_weight=frame.w))
        assert found["calibration_slope"] == approx(fit.coef_.item(), rel=1e-4)


@pytest.mark.parametrize("lower", [False, True])
def test_picks_equal_brute_force(files, lower):
    for each in files:
        scores = each.frame.old
        tables = [each.matrix(scores <= cut if lower else scores >= cut) for cut in np.unique(scores)]
        (tp, fn), (fp, _) = np.transpose([*tables, each.matrix(scores > 9)], (1, 2, 0))
        limit = max(1, int(each.frame.w.sum() / 4))

        def picked(rule, each=each, **options):
            return each.report(pick=rule, lower_is_positive=lower, **options)

        assert values_of(picked("f1"))["f1"] == approx((2 * tp / (2 * tp + fn + fp)).max())
        assert values_of(picked("cost", cost="fn=5,fp=1"))["cost"] == approx((5 * fn + fp).min())
        assert picked("recall>=0.8")["matrix"][1][0] == approx(fp[tp >= 0.8 * (tp + fn)].min())
        assert np.array(picked(f"top={limit}")["matrix"])[:, 0].sum() == approx((tp + fp)[tp + fp <= limit].max())


def test_a_floor_is_met_by_weights_that_floats_do_not_hold():
    given = {"truth": [1, 1, 1, 0], "score": [0.9, 0.8, 0.7, 0.1], "weight": [0.1, 0.7, 0.2, 1]}
    assert evaldesk.evaluate(**given, pick="recall>=0.8").to_dict()["threshold"] == 0.8


def test_groups_models_and_a_test_set_are_weighted(files):
    for each, later in zip(files, files[::-1], strict=True):
        frame = each.frame
        found = each.report(score=["old", "new"], by="site", cluster="who", test_set=later.frame)
        for site, group in found["groups"].items():
            assert np.array(group["matrix"]) == approx(each.matrix(frame.old >= 0.5, frame.site == site))
            assert group["clusters"] == frame.who[(frame.site == site) & (frame.w > 0)].nunique()
        old_right, new_right = ((frame[name] >= 0.5) == frame.y for name in ("old", "new"))
        old_auc, new_auc = (
            metrics.roc_auc_score(frame.y, frame[name], sample_weight=frame.w) for name in ("old", "new")
        )
        versus = found["models"][1]["versus_first"]
        assert versus["fixed"] == approx(frame.w[new_right & ~old_right].sum())
        assert versus["broken"] == approx(frame.w[old_right & ~new_right].sum())
        assert versus["roc_auc"]["value"] == approx(new_auc - old_auc)
        assert np.array(found["test"]["matrix"]) == approx(later.matrix(later.frame.old >= 0.5))


def test_exported_curves_and_bars_are_weighted(files, tmp_path):
    for each in files:
        frame = each.frame[each.frame.w > 0]
        each.report(figure={name: tmp_path / f"{name}.csv" for name in ("roc", "histogram")})
        curve = pd.read_csv(tmp_path / "roc.csv").dropna(subset="threshold")
        wanted = metrics.roc_curve(frame.y, frame.old, sample_weight=frame.w, drop_intermediate=False)
        points = curve[["False positive rate", "Recall"]].to_numpy().T
        assert points == approx(np.array(wanted[:2]), abs=1e-9)
        bars = pd.read_csv(tmp_path / "histogram.csv")
        assert set(bars.basis) == {"Weighted by “w”"}
        sums = bars.groupby("series")["count"].sum()[["tp", "fn", "fp", "tn"]].to_numpy()
        assert sums == approx(each.matrix(each.frame.old >= 0.5).ravel())


def test_rows_set_aside_among_many_classes_are_weighted(randoms):
    for random in randoms(2):
        truth, shares, weights = np.arange(90) % 4, random.dirichlet(np.ones(4), 90), random.lognormal(size=90)
        found = evaldesk.evaluate(truth=truth, score=shares, weight=weights, threshold=0.45).to_dict()
        sure = shares.max(axis=1) >= 0.45
        wanted = metrics.confusion_matrix(truth[sure], shares.argmax(axis=1)[sure], sample_weight=weights[sure])
        assert np.array(found["matrix"]) == approx(wanted)
        assert found["rows"]["set_aside"] == (~sure).sum()
        assert values_of(found)["answered"] == approx(weights[sure].sum() / weights.sum())
        assert values_of(found)["top_2"] == approx(metrics.top_k_accuracy_score(truth, shares, sample_weight=weights))


def ends_of(report):
    return np.array([[each["low"], each["high"]] for key, each in report["metrics"].items() if key != "cost"], float)


def test_scaling_the_weights_or_shuffling_the_rows_moves_no_interval(files):
    for each in files:
        other = Scored(each.frame.sample(frac=1, random_state=0).assign(w=lambda frame: frame.w * 1000))
        assert ends_of(other.report(cluster="who")) == approx(
            ends_of(each.report(cluster="who")), abs=1e-4, nan_ok=True
        )


def test_a_count_beside_a_weight_and_a_cluster_is_so_many_rows(files):
    for each in files:
        counted = Scored(each.frame.assign(n=np.arange(len(each.frame)) % 3 + 1))
        repeated = Scored(counted.frame.loc[counted.frame.index.repeat(counted.frame.n)])
        for options in ({}, {"cluster": "who"}):
            one, other = counted.report(count="n", **options), repeated.report(no_guess=True, **options)
            assert one["rows"] == approx(other["rows"]) and values_of(one) == approx(values_of(other))
            assert ends_of(one) == approx(ends_of(other), abs=1e-4, nan_ok=True)


def test_five_copies_of_each_row_in_one_cluster_tell_no_more_than_one():
    frame = Scored.drawn(np.random.default_rng(0), 400).frame.rename_axis("row_id").reset_index()
    once, copied = (Scored(pd.concat([frame] * times)) for times in (1, 5))
    widths = [
        np.diff(ends_of(report)).ravel()
        for report in (
            once.report(weight=None),
            copied.report(weight=None, cluster="row_id"),
            copied.report(weight=None),
        )
    ]
    main = [0, 1, 2, 3, 4, 17]  # the five, and the AUC
    assert widths[1][main] == approx(widths[0][main], rel=0.07)
    assert widths[2][main] == approx(widths[0][main] / np.sqrt(5), rel=0.07)


def test_weights_of_1_give_the_same_held_out_result(files):
    for each in files:
        ones = Scored(each.frame.assign(w=1))
        assert ones.report(pick="f1")["pick"]["held_out"] == ones.report(pick="f1", weight=None)["pick"]["held_out"]


def test_held_out_folds_are_dealt_by_cluster():
    """Each patient's rows are copies, so a fold of rows is judged on what it was tuned on."""
    truth, score = np.repeat([[1, 1, 1, 0, 0, 0], [0.9, 0.8, 0.4, 0.3, 0.2, 0.1]], 20, axis=1)
    given = {"truth": truth, "score": score, "pick": "f1"}
    assert evaldesk.evaluate(**given).to_dict()["pick"]["held_out_result"]["matrix"] == [[60, 0], [0, 60]]
    by_patient = evaldesk.evaluate(**given, cluster=np.repeat(range(6), 20)).to_dict()
    assert by_patient["pick"]["held_out_result"]["matrix"] == [[40, 20], [0, 60]]


@pytest.mark.parametrize("cell", ["-3", "inf", "-inf", "heavy", "", "NA", "nan", "1e16", "[1 2]"])
def test_a_weight_that_is_none_is_refused_by_its_line(tmp_path, cell):
    (tmp_path / "a.csv").write_text(f"label,score,w\n1,0.9,1\n,0.5,-1\n\n0,0.2,{cell}\n0,0.1,2\n")
    with pytest.raises(evaldesk.InputError, match="line 5, column “w”"):
        evaldesk.evaluate(tmp_path / "a.csv", weight="w", skip_unreadable=True)


@pytest.mark.parametrize("cell", ["1.468,5", "1 468,5", "1\N{NO-BREAK SPACE}468,5", "1468,5"])
def test_a_weight_may_group_its_thousands(tmp_path, cell):
    (tmp_path / "a.csv").write_text(f"label;score;w\n1;0,9;2,25\n0;0,2;{cell}\n", encoding="utf-8")
    assert evaldesk.evaluate(tmp_path / "a.csv", weight="w").to_dict()["matrix"] == [[2.25, 0], [0, 1468.5]]


FOUR = {"label": [1, 1, 0, 0], "score": [0.9, 0.2, 0.7, 0.1], "w": [1, 2, 3, 4], "who": list("aabb"), "none": [0] * 4}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"weight": "none"}, "Every weight"),
        ({"weight": "w", "count": "w"}, "both the count and the weight"),
        ({"cluster": "label"}, "cannot be the truth"),
        ({"weight": "absent"}, "no column “absent”"),
        ({"weight": "w", "pick": "recall>=0.1", "guarantee": True}, "--weight"),
        ({"cluster": "who", "pick": "recall>=0.1", "guarantee": True}, "--cluster"),
        ({"weight": "w", "test_set": {"label": [1, 0], "score": [0.9, 0.1]}}, "no column “w”"),
    ],
)
def test_what_cannot_work_is_refused_by_name(options, words):
    with pytest.raises(evaldesk.InputError, match=words):
        evaldesk.evaluate(FOUR, truth="label", score="score", **options)


@pytest.mark.parametrize("source", [{"counts": "1,2;3,4"}, {"example": "virus"}])
def test_counts_and_simulated_rows_take_no_weight(source):
    with pytest.raises(evaldesk.InputError, match="--weight goes with a file"):
        evaldesk.evaluate(**source, weight="w")


def test_typed_counts_claim_no_interval_and_pinned_ones_have_that_of_their_rows():
    given = {"truth": "label", "score": "score", "weight": "w", "cost": "fn=2", "scenario": {"low": 0.15}}
    found = evaldesk.evaluate(FOUR, **given, what_if="2,1;3,4").to_dict()
    typed = [*found["metrics"].values(), *found["savings"].values()]
    assert {(each["low"], each.get("p")) for each in typed} == {(None, None)}
    at_its_line = evaldesk.evaluate(FOUR, **given, threshold=0.15).to_dict()["metrics"]
    assert found["scenarios"][0]["metrics"]["precision"] == at_its_line["precision"]
    assert found["metrics"]["recall"]["value"] == approx(2 / 3) and found["observed"]["metrics"]["recall"]["low"]
    with pytest.raises(evaldesk.InputError, match="too small"):
        evaldesk.evaluate(FOUR | {"w": [0.1, 0.2, 0.3, 0.4]}, **given, what_if="recall=1")


def test_one_cluster_gives_no_interval_and_no_verdict():
    columns = Scored.drawn(np.random.default_rng(0)).frame.assign(one=1)
    result = evaldesk.evaluate(columns, truth="y", score=["old", "new"], cluster="one", by="site", pick="f1")
    found = result.to_dict()
    assert {(each["low"], each.get("p")) for each in found["metrics"].values()} == {(None, None)}
    assert found["models"][1]["versus_first"]["mcnemar_p"] is found["pick"]["held_out"] is None
    assert "few_clusters" in [each["code"] for each in found["warnings"]]
    for words in ("one cluster cannot test", "Every group is too small", "too few clusters"):
        assert words in str(result)


def test_the_largest_weights_beside_the_smallest_leave_each_cell_its_variance():
    shares = np.array([[0.4, 0.3, 0.3], *[[0.8, 0.1, 0.1]] * 5, [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]])
    given = {"truth": [0, 0, 0, 0, 1, 1, 1, 2], "score": shares, "threshold": 0.5}
    light, heavy = (evaldesk.evaluate(**given, weight=[first, *[2] * 7]).to_dict() for first in (2, 1e15))
    assert heavy["metrics"]["f1_macro"] == light["metrics"]["f1_macro"]
    huge = evaldesk.evaluate(FOUR | {"w": [1e15] * 4}, truth="label", score="score", weight="w", by="who").to_dict()
    assert huge["groups"]["a"]["metrics"]["recall"]["low"] == approx(0.0945, abs=1e-4)  # Wilson's for 1 of 2


def test_a_model_with_gaps_does_not_look_cheaper_for_them(tmp_path):
    columns = {"y": [1, 0] * 4, "old": [0.2, 0.7] * 4, "new": [0.2, 0.7, None, None] * 2, "w": [1, 3] * 4}
    evaldesk.evaluate(
        columns, truth="y", score=["old", "new"], weight="w", cost="fn=5,fp=1", figure={"cost": tmp_path / "c.csv"}
    )
    costs = pd.read_csv(tmp_path / "c.csv").groupby("series").Cost.apply(list)
    assert costs["new"] == costs["old"] == [20, 32, 12]


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize("many", [False, True])
def test_everything_is_exported_under_awkward_weights(tmp_path, lang, many):
    """One group has no weight at all, one a single cluster, and all the weights add up to 1."""
    random = np.random.default_rng(5)
    frame = Scored.drawn(random, 90).frame.assign(w=random.random(90))
    frame.loc[frame.site == "b", "who"] = 99
    frame.loc[frame.site == "c", "w"] = 0
    frame["w"] /= frame.w.sum()
    roles = {"score": ["old", "new"], "cost": "fn=3,fp=1", "pick": "f1", "margin": 0.1, "prevalence": 0.1}
    if many:
        frame["y"], frame["said"] = random.integers(3, size=(2, 90))
        roles = {"predicted": "said", "confidence": "old", "threshold": 0.2}
    options = {"truth": "y", "weight": "w", "cluster": "who", "by": "site", "lang": lang, "histogram": "log"}
    result = evaldesk.evaluate(frame, **roles, **options, out=tmp_path / "r.html", table={"groups": tmp_path / "g.csv"})
    assert np.sum([group["rows"]["weight"] for group in result.to_dict()["groups"].values()]) == approx(1)
    assert {"en": "Weighted by “w”", "ja": "「w」で重み付け"}[lang] in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert len(list(csv.reader((tmp_path / "g.csv").read_text(encoding="utf-8").splitlines()))) >= 7
    empty = evaldesk.evaluate(frame, **roles, **options, only="site=c", out=tmp_path / "c.html").to_dict()
    assert empty["rows"]["weight"] == 0 and empty["metrics"]["accuracy"]["value"] is None


@pytest.mark.parametrize("suffix", ["csv", "json", "md", "xlsx"])
@pytest.mark.parametrize("option", [{"weight": "w"}, {"cluster": "who"}])
def test_such_a_matrix_opened_again_does_not_pass_for_plain_counts(tmp_path, suffix, option):
    saved = evaldesk.evaluate(FOUR, truth="label", score="score", table={"matrix": tmp_path / f"m.{suffix}"}, **option)
    again = evaldesk.evaluate(tmp_path / f"m.{suffix}").to_dict()
    assert again["matrix"] == saved.to_dict()["matrix"]
    assert "matrix_of_sample" in [each["code"] for each in again["warnings"]]


def test_the_saved_counts_of_a_lost_file_stay_weighted_and_claim_no_interval(tmp_path):
    pd.DataFrame(FOUR | {"w": [1.5, 20, 30, 40]}).to_csv(tmp_path / "a.csv", index=False)
    evaldesk.evaluate(tmp_path / "a.csv", weight="w", cluster="who", scenario={"s": 0.1}, out=tmp_path / "a.evaldesk")
    (tmp_path / "a.csv").unlink()
    saved = workspace_file.read(tmp_path / "a.evaldesk", Store())
    kept = prepared(counts_alone(saved.workspace, saved.counts), Store())
    write_report(kept, tmp_path / "kept.evaldesk")
    result = evaldesk.evaluate(tmp_path / "kept.evaldesk", out=tmp_path / "kept.html")
    found = result.to_dict()
    assert (found["matrix"], found["basis"]) == ([[1.5, 20], [30, 40]], ["weighted", "clustered"])
    assert found["scenarios"][0]["matrix"] == [[21.5, 0], [70, 0]]
    assert {each["low"] for each in found["metrics"].values()} == {None}
    assert "Weighted by “w” · Clustered by “who”" in str(result)
