"""Models of every kind, in columns and in files, paired and not, against scikit-learn, scipy and statsmodels."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.proportion import confint_proportions_2indep

import evaldesk
from evaldesk import InputError
from evaldesk.cli import main
from tests.simulations.comparisons import SETTINGS, false_alarms
from tests.whole_way.outputs import (
    TREES,
    WEIGHTED,
    codes_of,
    judged,
    of_answers,
    of_probabilities,
    probabilities,
    saved,
    score_columns,
    truth_of,
    values_of,
    weights_of,
)


def exact_p(fixed, broken):
    return stats.binomtest(int(fixed), int(fixed + broken)).pvalue if fixed + broken else 1.0


def columns_of(shares, kind, prefix="p_"):
    return {"pred": TREES[shares.argmax(axis=1)]} if kind == "labels" else score_columns(shares, prefix)


def as_given(way, kinds, common, shares, random, folder):
    """The two models, as two files or in one."""
    if way == "files":
        first = saved(folder / "a.csv", common | columns_of(shares[0], kinds[0]))
        order = random.permutation(len(shares[0]))
        second = saved(folder / "b.csv", common | {"w": None} | columns_of(shares[1], kinds[1]), order)
        return {"source": first, "compare": second}
    first = columns_of(shares[0], kinds[0], "old_")
    second = {f"{name}2": cells for name, cells in columns_of(shares[1], "labels").items()}
    if kinds[1] == "scores":
        second = score_columns(shares[1], "new_")
    roles = {"labels": "predicted", "scores": "class_scores"}
    source = saved(folder / "both.csv", common | first | second)
    if kinds[0] == kinds[1]:
        return {"source": source, roles[kinds[0]]: [*first, *second] if "pred" in first else [[*first], [*second]]}
    return {"source": source, roles[kinds[0]]: ",".join(first), "versus": f"{roles[kinds[1]]}={','.join(second)}"}


@WEIGHTED
@pytest.mark.parametrize("way", ["files", "columns"])
@pytest.mark.parametrize("kinds", [(one, other) for one in ("labels", "scores") for other in ("labels", "scores")])
@pytest.mark.parametrize("classes", [2, 5])
def test_every_change_equals_scikit_learns(randoms, tmp_path, classes, kinds, way, weighted):
    for random in randoms():
        truth = truth_of(random, classes)
        shares = [probabilities(random, truth, classes, skill) for skill in (1.0, 2.0)]
        weights = weights_of(random, len(truth), weighted)
        common = {"id": random.permutation(len(truth)) + 1000, "label": TREES[truth], "w": weights}
        positive = 1 if classes == 2 else None
        options = as_given(way, kinds, common, shares, random, tmp_path)
        found = judged(**options, weight="w" if weighted else None, positive=positive and "elm")["models"]
        said = [each.argmax(axis=1) for each in shares]
        old, new = (of_answers(truth, each, weights, positive) for each in said)
        if kinds == ("scores", "scores"):
            old, new = (own | of_scores(truth, each, weights) for own, each in zip((old, new), shares, strict=True))
        versus = found[1]["versus_first"]
        assert [values_of(each["metrics"], old) for each in found] == [approx(old), approx(new)]
        assert values_of(versus, old) == approx({key: new[key] - old[key] for key in old})
        assert all(versus[key]["low"] < versus[key]["value"] < versus[key]["high"] for key in old)
        amounts = np.ones(len(truth)) if weights is None else weights
        fixed, broken = ((said[1 - side] == truth) & (said[side] != truth) for side in (0, 1))
        assert (versus["fixed"], versus["broken"]) == approx((amounts[fixed].sum(), amounts[broken].sum()))
        if weighted:
            continue
        assert versus["mcnemar_p"] == approx(exact_p(fixed.sum(), broken.sum()))
        apart = {1: versus["recall"], 0: versus["specificity"]} if positive else {}
        apart = apart or {code: versus["per_class"][TREES[code]]["recall"] for code in range(classes)}
        for code, change in apart.items():
            own = [rows[truth == code].sum() for rows in (fixed, broken)]
            assert (change["value"], change["p"]) == approx(((own[0] - own[1]) / (truth == code).sum(), exact_p(*own)))


def of_scores(truth, shares, weights):
    if shares.shape[1] > 2:
        return of_probabilities(truth, shares, weights)
    measures = {"roc_auc": sk.roc_auc_score, "average_precision": sk.average_precision_score}
    measures |= {"brier": sk.brier_score_loss, "log_loss": sk.log_loss}
    return {key: measure(truth, shares[:, 1], sample_weight=weights) for key, measure in measures.items()}


@pytest.mark.parametrize(("fixed", "broken"), [(5, 0), (6, 0), (9, 2), (12, 3), (20, 10), (0, 7), (0, 0)])
def test_the_interval_of_a_change_in_a_rate_agrees_with_its_exact_test(fixed, broken):
    old, new = ([*[first] * fixed, *[1 - first] * broken, *[1] * 30, *[0] * 30] for first in (0, 1))
    truth = [1] * (fixed + broken + 30) + [0] * 30
    change = judged(truth=truth, predicted={"old": old, "new": new})["models"][1]["versus_first"]["recall"]
    assert change["low"] < change["high"]
    assert (change["low"] <= 0 <= change["high"]) == (exact_p(fixed, broken) >= 0.05)


@pytest.fixture
def runs(tmp_path):
    """Writes two files of the same 60 rows, the second as `changed` leaves it."""
    random = np.random.default_rng(4)
    truth = truth_of(random, 3, 60)
    said = [TREES[probabilities(random, truth, 3).argmax(axis=1)] for _ in range(2)]
    first, second = (pd.DataFrame({"id": np.arange(60), "label": TREES[truth], "pred": each}) for each in said)

    def write(changed=lambda frame: frame, both=lambda frame: frame, **options):
        both(first).to_csv(tmp_path / "a.csv", index=False)
        changed(both(second)).to_csv(tmp_path / "b.csv", index=False)
        return judged(tmp_path / "a.csv", tmp_path / "b.csv", **options)

    write.fixed = (second.pred == first.label) & (first.pred != first.label)
    write.second = second
    return write


def how(found):
    versus = found["models"][1]["versus_first"]
    return versus["paired"], versus["key"], versus["fixed"]


def shuffled(frame):
    return frame.sample(frac=1, random_state=0)


def test_the_key_is_found_by_its_name_its_text_or_the_order(runs):
    fixed = runs.fixed.sum()
    assert how(runs(shuffled)) == (True, "id", fixed)
    assert how(runs(both=lambda frame: frame.drop(columns="id"))) == (True, None, fixed)

    def with_paths(frame):
        return frame.assign(picture=[f"val/{number}.jpg" for number in frame.id]).drop(columns="id")

    assert how(runs(shuffled, with_paths)) == (True, "picture", fixed)

    def renumbered(frame):
        return shuffled(frame).assign(id=np.arange(60))

    assert how(runs(renumbered, lambda frame: frame.assign(patient_id=frame.id * 7 + 100))) == (
        True,
        "patient_id",
        fixed,
    )


@pytest.mark.parametrize(
    "changed",
    [
        lambda frame: frame.assign(id=frame.id + 1000),
        lambda frame: shuffled(frame).assign(id=np.arange(60)),  # row numbers, which any two files share
        lambda frame: shuffled(frame).drop(columns="id"),
        lambda frame: frame[:20],
    ],
)
def test_other_rows_are_compared_unpaired_and_it_says_so(runs, changed):
    found = runs(changed)
    own = changed(runs.second)
    assert how(found) == (False, None, None) and "models_unpaired" in codes_of(found)
    counts = [(np.trace(each["matrix"]), each["rows"]["used"]) for each in found["models"]]
    assert counts[1] == ((own.label == own.pred).sum(), len(own))
    change = found["models"][1]["versus_first"]["accuracy"]
    assert (change["low"], change["high"]) == approx(
        confint_proportions_2indep(*counts[1], *counts[0], method="newcomb")
    )
    table = [[right, rows - right] for right, rows in counts]
    one_sided = min(stats.fisher_exact(table, alternative=side).pvalue for side in ("less", "greater"))
    assert change["p"] == approx(min(1, 2 * one_sided))


def test_a_truth_that_differs_is_pointed_out_and_the_first_holds(runs):
    def relabelled(frame):
        return shuffled(frame.assign(label=frame.label.mask(frame.id.isin([3, 7]), "oak")))

    found = runs(relabelled)
    assert how(found) == (True, "id", runs.fixed.sum()) and found["models"][1]["versus_first"]["truth_differs"] == 2
    assert "2 rows another truth than “a” does (id: 3, 7)" in found["warnings"][0]["message"]
    assert found["classes"] == ["ash", "elm", "fir"]
    assert how(runs(relabelled, unpaired=True)) == (False, None, None)


def test_rows_that_only_one_file_has_are_left_out_and_told_of(runs):
    def changed(frame):
        return pd.concat([frame[10:], frame[:4].assign(id=[100, 101, 102, 103])])

    found = runs(changed)
    assert how(found) == (True, "id", runs.fixed[10:].sum())
    assert {"model_gaps", "model_rows_unused"} <= set(codes_of(found))
    assert np.sum(found["models"][1]["versus_first"]["first"]["matrix"]) == found["models"][1]["rows"]["used"] == 50
    assert how(runs(lambda frame: frame[:20], on="id")) == (True, "id", runs.fixed[:20].sum())


def test_a_file_without_a_truth_has_the_first_ones(runs):
    found = runs(lambda frame: shuffled(frame).drop(columns="label").rename(columns={"pred": "prediction"}))
    assert how(found) == (True, "id", runs.fixed.sum())


def test_two_files_share_the_truth_that_is_joined(runs, tmp_path):
    runs.second[["id", "label"]][::-1].to_csv(tmp_path / "gold.csv", index=False)
    found = runs(shuffled, lambda frame: frame.drop(columns="label"), join=tmp_path / "gold.csv", on="id")
    assert how(found) == (True, "id", runs.fixed.sum())


def test_files_that_name_their_classes_otherwise_are_refused_until_renamed(runs):
    def coded(frame):
        return frame.replace({"ash": "c0", "elm": "c1", "fir": "c2"})

    with pytest.raises(InputError, match=r"other classes.*--rename"):
        runs(coded)
    assert how(runs(coded, rename={"c0": "ash", "c1": "elm", "c2": "fir"})) == (True, "id", runs.fixed.sum())


def test_a_key_that_repeats_is_refused_by_name(runs):
    with pytest.raises(InputError, match=r"“b\.csv”, the key “0” is twice"):
        runs(lambda frame: frame.assign(id=frame.id // 2), on="id")


def test_a_filter_and_a_line_hold_for_both_models(tmp_path):
    random = np.random.default_rng(1)
    truth, site = truth_of(random, 3, 150), random.choice(["x", "y"], 150)
    shares = [probabilities(random, truth, 3) for _ in range(2)]
    common = {"id": np.arange(150), "label": TREES[truth], "site": site}
    files = [
        saved(tmp_path / f"{name}.csv", common | score_columns(each)) for name, each in zip("ab", shares, strict=True)
    ]
    versus = judged(files, only="site=x", threshold=0.6)["models"][1]["versus_first"]
    answered = [(each.max(axis=1) >= 0.6) & (site == "x") for each in shares]
    right = [each.argmax(axis=1) == truth for each in shares]
    assert versus["accuracy"]["value"] == approx(right[1][answered[1]].mean() - right[0][answered[0]].mean())
    assert versus["fixed"] == (right[1] & ~right[0] & answered[0] & answered[1]).sum()


JUDGES = {
    "gold": ["pass"] * 6 + ["fail"] * 4,
    "one": ["pass"] * 4 + ["fail"] * 5 + ["pass"],
    "two": ["pass", "Pass.", "pass", "PARSE_ERROR", "pass", "pass", "fail", "", "fail", "fail"],
}


def test_an_unparsed_answer_is_a_mistake_and_an_empty_one_a_gap(tmp_path):
    path = saved(tmp_path / "judges.csv", JUDGES)
    found = judged(path, predicted=["one", "two"])
    versus = found["models"][1]["versus_first"]
    assert (found["classes"], versus["fixed"], versus["broken"]) == (["fail", "PARSE_ERROR", "pass"], 3, 1)
    assert {"answers_outside_truth", "model_gaps"} <= set(codes_of(found))
    without = judged(path, predicted=["one", "two"], no_answer="parse_error", positive="pass")["models"][1]
    assert (without["matrix"], without["versus_first"]["broken"]) == ([[5, 0], [0, 3]], 0)
    merged = judged(path, predicted=["one", "two"], rename="PARSE_ERROR=fail", positive="pass")["models"][1]
    assert merged["matrix"] == [[5, 1], [0, 3]]


def test_the_fixed_rows_are_written_with_both_answers(tmp_path):
    path = saved(tmp_path / "judges.csv", JUDGES | {"three": JUDGES["gold"]})
    given = {"predicted": ["one", "two", "three"], "rows": {"fixed": tmp_path / "fixed.csv"}}
    for compared in ("two", "three"):
        evaldesk.evaluate(path, **given, compared=compared)
        rows = pd.read_csv(tmp_path / "fixed.csv")
        assert sorted(rows.evaldesk_prediction) == ["fail", "fail", "pass"]
        assert rows[f"evaldesk_prediction_{compared}"].equals(rows.gold)


def test_the_difference_of_the_matrices_is_a_table(runs, tmp_path):
    models = runs(table={"difference": tmp_path / "difference.csv"})["models"]
    table = pd.read_csv(tmp_path / "difference.csv", index_col=0)
    assert table.to_numpy().tolist() == (np.array(models[1]["matrix"]) - models[0]["matrix"]).tolist()


def test_the_command_line_takes_files_among_its_options_and_sets_of_scores(tmp_path, capsys):
    random = np.random.default_rng(2)
    truth = truth_of(random, 3)
    old, new = (probabilities(random, truth, 3) for _ in range(2))
    both = saved(tmp_path / "both.csv", {"label": TREES[truth], **score_columns(old, "a_"), **score_columns(new, "b_")})
    files = [
        saved(tmp_path / f"{name}.csv", {"label": TREES[truth], **score_columns(each)})
        for name, each in (("a", old), ("b", new))
    ]

    def report(*words):
        assert main(["report", *map(str, words), "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    of_files = report(files[0], "--level", "0.9", files[1])["models"]
    of_sets = report(both, "--class-scores", "a_ash,a_elm,a_fir", "--class-scores", "b_ash,b_elm,b_fir")["models"]
    assert [each["name"] for each in (*of_files, *of_sets)] == ["a", "b", "a_*", "b_*"]
    assert of_files[1]["matrix"] == of_sets[1]["matrix"] == sk.confusion_matrix(truth, new.argmax(axis=1)).tolist()
    in_parts = report(both, "--class-scores", "b_ash,b_elm", "--class-scores", "b_fir")
    assert "models" not in in_parts and in_parts["matrix"] == of_sets[1]["matrix"]
    assert judged(truth=truth, score={"old": old, "new": new})["models"][1]["matrix"] == of_sets[1]["matrix"]


def test_a_saved_comparison_names_a_lost_file_and_never_overwrites_one(runs, tmp_path):
    found = runs(shuffled, out=tmp_path / "work.evaldesk")
    assert judged(tmp_path / "work.evaldesk")["models"] == found["models"]
    with pytest.raises(InputError, match="being evaluated"):
        judged(tmp_path / "work.evaldesk", out=tmp_path / "b.csv")
    (tmp_path / "b.csv").unlink()
    with pytest.raises(InputError, match=r"b\.csv” is missing"):
        judged(tmp_path / "work.evaldesk")


def test_what_cannot_go_with_a_model_of_labels_or_of_other_rows_is_refused(payments, tmp_path):
    frame = pd.read_csv(payments.path).assign(said=lambda own: (own.challenger > 0.5) * 1, w=2)
    with pytest.raises(InputError, match=r"--review.*“said”"):
        judged(frame, score="score", versus="predicted=said", review=0.3)
    with pytest.raises(InputError, match="no column “w”"):
        judged(frame[:300], frame[300:].drop(columns="w"), score="score", weight="w")
    costs = {"score": "score", "cost": "fn=5,fp=1"}
    apart = judged(frame[:200], frame[200:], **costs)["models"][1]["versus_first"]["cost"]
    assert "--population" in apart["undefined"]
    models = judged(frame[:200], frame[200:], **costs, population=1000)["models"]
    each = [(5 * own["matrix"][0][1] + own["matrix"][1][0]) / own["rows"]["used"] for own in models]
    assert models[1]["versus_first"]["cost"]["value"] == approx(1000 * (each[1] - each[0]))


def delong(truth, scores):
    """The AUC and its variance, from every pair of rows."""
    pairs = (np.sign(scores[truth][:, None] - scores[~truth]) + 1) / 2
    return pairs.mean(), sum(each.var(ddof=1) / len(each) for each in (pairs.mean(axis=0), pairs.mean(axis=1)))


def test_two_groups_aucs_are_compared_as_proc_does(randoms):
    for random in randoms(2):
        truth, sex = random.random(160) < 0.4, np.repeat(["f", "m"], [100, 60])
        scores = (random.normal(size=160) + truth * np.where(sex == "f", 0.8, 1.6)).round(1)
        (gap,) = judged(truth=truth, score=scores, by=sex)["auc_between_groups"]
        (old, old_variance), (new, new_variance) = (delong(truth[sex == own], scores[sex == own]) for own in "fm")
        variance = old_variance + new_variance
        degrees = variance**2 / (old_variance**2 / 99 + new_variance**2 / 59)
        wanted = (new - old, 2 * stats.t.sf(abs(new - old) / variance**0.5, degrees))
        assert gap["groups"] == ["f", "m"] and (gap["value"], gap["p"]) == approx(wanted)


def test_many_groups_aucs_allow_for_their_pairs(payments):
    gaps = judged(payments.path, score="score", by="site")["auc_between_groups"]
    assert ["south" in gap["groups"] for gap in gaps] == [True, True, False]
    assert [gap["p_adjusted"] for gap in gaps] == approx([min(1, 3 * gap["p"]) for gap in gaps])


def test_an_average_over_other_classes_gets_no_verdict():
    truth = ["fail", "pass"] * 100
    answers = {"one": truth, "other": ["unsure", *truth[1:]]}
    text = str(evaldesk.evaluate(pd.DataFrame({"human": truth} | answers), truth="human", predicted=list(answers)))
    verdicts = {line.split("  ")[1]: line for line in text[text.index("\nChanges") :].splitlines()[3:8]}
    assert [name for name, line in verdicts.items() if "other classes" in line] == ["Macro precision", "Macro F1"]
    assert "worse" not in "".join(verdicts.values()) and "averages over: unsure" in text


def test_the_simulated_verdicts_seldom_fire_where_nothing_differs():
    """As plain rows, these clusters' tests would fire about a third of the time."""
    fired = false_alarms(SETTINGS[-1], 20)
    assert np.mean([rate for rates in fired.values() for rate in rates.values()]) < 0.1


def test_further_frames_may_be_given_in_both_ways_at_once(payments):
    frame = pd.read_csv(payments.path)
    assert len(judged(frame, frame, compare=frame, score="score")["models"]) == 3
    assert len(judged([frame, frame], compare=frame, score="score")["models"]) == 3
