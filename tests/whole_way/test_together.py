"""Random options together on the command line, against pandas and scikit-learn."""

import json
import os
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

SEEDS = 60 * int(os.environ.get("EVALDESK_SEEDS", 2))
ROWS = 300
# Each may be given with any others. The first word names it.
CHOICES = [
    ["--weight", "w"],
    ["--cluster", "patient"],
    ["--count", "times"],
    ["--score", "other"],
    ["--only", "site=north"],
    ["--by", "site"],
    ["--review", "0.25"],
    ["--cost", "fn=amount,fp=0.1*amount,review=2"],
    ["--prevalence", "2%"],
    ["--interval-method", "clopper-pearson"],
    ["--ratio-method", "log"],
    ["--require", "recall>=0.62"],
    ["--numbers", "percent"],
    ["--clinical"],
    ["--margin", "0.05"],
    ["--report-title", "<b>$x$"],
    ["--lang", "ja"],
    ["--pick", "youden"],
]
OF_PLAIN_ROWS = {"--interval-method", "--ratio-method"}
OF_SAMPLES = {"--weight", "--cluster"}


def simulated(seed):
    generator = np.random.default_rng(seed)
    label = generator.choice(["mild", "grave", "well", "unsure"], ROWS, p=[0.2, 0.15, 0.55, 0.1])
    is_ill = np.isin(label, ["mild", "grave"])
    columns = {
        name: np.clip(0.35 + gap * is_ill + generator.normal(0, 0.15, ROWS), 0.01, 0.99).round(2)
        for name, gap in (("risk", 0.3), ("other", 0.2))
    }
    return pd.DataFrame(columns).assign(
        label=label,
        w=generator.lognormal(size=ROWS).round(2) + 0.1,
        patient=generator.integers(60, size=ROWS),
        times=generator.integers(1, 4, ROWS),
        site=generator.choice(["north", "south"], ROWS),
        amount=generator.lognormal(3, 1, ROWS).round(2),
    )


def chosen(seed):
    return {flag: value for flag, *value in random.Random(seed).sample(CHOICES, 2 + seed % 9)}


def matrix_of(rows, flagged):
    return metrics.confusion_matrix(rows.ill, flagged, labels=[True, False], sample_weight=rows.cases)


def assert_metrics_agree(found, rows, score, threshold, given):
    flagged = rows[score] >= threshold
    assert found["matrix"] == pytest.approx(matrix_of(rows, flagged))
    weights = rows.cases
    if "--prevalence" in given:
        weights = weights * np.where(rows.ill, 0.02, 0.98) / weights.groupby(rows.ill).transform("sum")
    of_answers = {
        "precision": metrics.precision_score,
        "recall": metrics.recall_score,
        "mcc": metrics.matthews_corrcoef,
    }
    of_scores = {"roc_auc": metrics.roc_auc_score, "average_precision": metrics.average_precision_score}
    for oracles, outputs in ((of_answers, flagged), (of_scores, rows[score])):
        for key, oracle in oracles.items():
            value = found["metrics"][key]
            assert value["value"] == pytest.approx(oracle(rows.ill, outputs, sample_weight=weights)), key
            assert value["low"] <= value["value"] <= value["high"], key
    if not given.keys() & OF_SAMPLES:
        hits, misses = found["matrix"][0]
        ends = proportion_confint(hits, hits + misses, method="beta" if "--interval-method" in given else "wilson")
        assert [found["metrics"]["recall"][end] for end in ("low", "high")] == pytest.approx(ends)


def assert_policy_agrees(found, rows, threshold, given):
    acted, cleared = rows.risk >= threshold, rows.risk < min(0.25, threshold)
    zones = (acted, ~acted & ~cleared, cleared)
    cases = [[rows.cases[actual & zone].sum() for zone in zones] for actual in (rows.ill, ~rows.ill)]
    assert found["matrix"] == pytest.approx(np.array(cases))
    if "--cost" in given and "--prevalence" not in given:
        each = rows.amount * (rows.ill & cleared) + 0.1 * rows.amount * (~rows.ill & acted) + 2 * zones[1]
        assert found["cost"]["value"] == pytest.approx((each * rows.cases).sum())


@pytest.mark.parametrize("seed", range(SEEDS))
def test_options_together_give_the_right_numbers_or_refuse_by_name(run, tmp_path, seed):
    table, given = simulated(seed), chosen(seed)
    table.to_csv(tmp_path / "study.csv", index=False)
    reading = ["--truth", "label", "--score", "risk", "--no-guess", "--ignore", "unsure", "--positive", "ill"]
    merging = ["--rename", "mild=ill", "--rename", "grave=ill"]
    words = [word for flag, value in given.items() for word in (flag, *value)]
    status, out, err = run("report", tmp_path / "study.csv", *reading, *merging, *words, "--format", "json")
    if given.keys() & OF_PLAIN_ROWS and given.keys() & OF_SAMPLES:
        assert (status, out) == (2, "") and "Clopper" in err
        return
    found = json.loads(out)

    everyone = table[table.label != "unsure"].assign(ill=lambda rows: rows.label != "well", cases=1.0)
    for flag in given.keys() & {"--weight", "--count"}:
        everyone["cases"] *= everyone[given[flag][0]]
    rows = everyone[everyone.site == "north"] if "--only" in given else everyone

    def line_for(score):
        """A rule weighs all the rows, and the highest of equally good thresholds wins."""
        if "--pick" not in given:
            return 0.5
        alarms, recall, lines = metrics.roc_curve(
            everyone.ill, everyone[score], sample_weight=everyone.cases, drop_intermediate=False
        )
        return lines[np.argmax((recall - alarms).round(12))]

    threshold = line_for("risk")
    assert found["threshold"] == threshold
    assert_metrics_agree(found, rows, "risk", threshold, given)
    if "--score" in given:
        assert_metrics_agree(found["models"][1], rows, "other", line_for("other"), given)
    if "--by" in given:
        for name, group in rows.groupby("site"):
            assert found["groups"][name]["matrix"] == pytest.approx(matrix_of(group, group.risk >= threshold))
    if "--review" in given:
        assert_policy_agrees(found["review"], rows, threshold, given)
    last = "other" if "--score" in given else "risk"
    recall = metrics.recall_score(rows.ill, rows[last] >= line_for(last), sample_weight=rows.cases)
    assert status == ("--require" in given and recall < 0.62)


def test_the_seeds_bring_every_two_options_together():
    pairs = Counter((one, other) for seed in range(120) for one in chosen(seed) for other in chosen(seed))
    assert len(pairs) == len(CHOICES) ** 2
