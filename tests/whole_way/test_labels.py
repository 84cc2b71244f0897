"""Multi-label output in every layout, against scikit-learn."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from sklearn import metrics as sk

import evaldesk
from evaldesk import InputError
from tests.whole_way.outputs import codes_of, judged, saved, values_of, weights_of

NAMES = ["hate", "rude", "severe rude", "spam"]


def tags(random, rows=None):
    rows = rows or random.integers(120, 220)
    truth = random.normal(size=(rows, 1)) + random.normal(size=(rows, 4)) > random.uniform(0.3, 1.5, 4)
    return truth.astype(int), (1 / (1 + np.exp(1 - 2 * truth - random.normal(size=truth.shape)))).round(3)


def named(table, pattern="{}"):
    return {pattern.format(name): column for name, column in zip(NAMES, table.T, strict=True)}


def lists_of(table):
    return [[name for name, has in zip(NAMES, row, strict=True) if has] for row in table]


def in_one_file(truth, scores, folder):
    return {"source": saved(folder / "tags.csv", named(truth) | dict(reversed(named(scores, "p_{}").items())))}


def in_words(truth, scores, folder):
    return {"source": saved(folder / "tags.csv", named(np.where(truth, "yes", "no")) | named(scores, "{} score"))}


def in_two_files(truth, scores, folder):
    key = {"id": np.arange(len(truth))}
    gold = saved(folder / "answers.csv", key | named(truth), np.arange(len(truth))[::-1])
    return {"source": saved(folder / "model.csv", key | named(scores)), "join": gold, "on": "id"}


def in_two_files_by_order(truth, scores, folder):
    key = {"image": [f"img{row}.jpg" for row in range(len(truth))]}
    gold = saved(folder / "truth.csv", key | named(truth))
    return {"source": saved(folder / "model.csv", key | named(scores)), "join": gold}


def named_in_two_files(truth, scores, folder):
    return in_two_files(truth, scores, folder) | {"labels": NAMES}


def by_pattern(truth, scores, folder):
    return {"source": saved(folder / "tags.csv", named(truth) | named(scores * 1, "bert.{}.v2")), "labels": NAMES}


def paired_by_hand(truth, scores, folder):
    columns = named(truth) | {f"out{place}": column for place, column in enumerate(scores.T)}
    return {"source": columns, "labels": {name: f"out{place}" for place, name in enumerate(NAMES)}}


def as_python_lists(truth, scores, folder):
    return {"source": saved(folder / "tags.csv", {"tags": map(str, lists_of(truth)), **named(scores, "p_{}")})}


def as_joined_text(truth, scores, folder):
    columns = {"tags": ["|".join(row) for row in lists_of(truth)], **named(scores)}
    return {"source": saved(folder / "tags.csv", columns), "labels": "tags"}


def as_joined_text_unasked(truth, scores, folder):
    columns = {"tags": [", ".join(row) for row in lists_of(truth)], **named(scores, "pred_{}")}
    return {"source": saved(folder / "tags.csv", columns)}


def as_parquet_lists(truth, scores, folder):
    pl.DataFrame({"labels": lists_of(truth), "probs": scores.tolist()}).write_parquet(folder / "tags.parquet")
    return {"source": folder / "tags.parquet", "classes": NAMES}


def as_pipeline_records(truth, scores, folder):
    def scored(row):
        return [{"label": NAMES[place], "score": row[place]} for place in np.argsort(row)]

    lines = (
        json.dumps({"gold": own, "out": scored(row)}) for own, row in zip(lists_of(truth), scores.tolist(), strict=True)
    )
    (folder / "tags.jsonl").write_text("\n".join(lines))
    return {"source": folder / "tags.jsonl"}


def as_arrays(truth, scores, folder):
    return {"truth": truth, "score": scores, "classes": NAMES}


def as_frames(truth, scores, folder):
    return {"truth": pd.DataFrame(named(truth)), "score": pd.DataFrame(named(scores))[NAMES[::-1]]}


def as_frames_with_a_prefix(truth, scores, folder):
    return {"truth": pd.DataFrame(named(truth)), "score": pd.DataFrame(named(scores, "pred_{}")).iloc[:, ::-1]}


def as_ticks(truth, scores, folder):
    return {"source": saved(folder / "tags.csv", named(np.where(truth, "1", "")) | named(scores, "p_{}"))}


def as_lists_of_positions(truth, scores, folder):
    positions = [np.flatnonzero(row).tolist() for row in truth]
    pl.DataFrame({"labels": positions, "probs": scores.tolist()}).write_ndjson(folder / "tags.jsonl")
    return {"source": folder / "tags.jsonl", "labels": "labels=probs", "classes": NAMES}


LAYOUTS = [
    *(in_one_file, in_words, in_two_files, in_two_files_by_order, named_in_two_files, by_pattern, paired_by_hand),
    *(as_python_lists, as_joined_text, as_joined_text_unasked, as_parquet_lists, as_pipeline_records),
    *(as_arrays, as_frames, as_frames_with_a_prefix, as_ticks, as_lists_of_positions),
]


def assert_like_scikit_learn(found, truth, said, weights=None, scores=None):
    given = {"sample_weight": weights}
    wanted = {
        "exact_match": sk.accuracy_score(truth, said, **given),
        "hamming_loss": sk.hamming_loss(truth, said, **given),
    }
    for how in ("micro", "macro"):
        three = sk.precision_recall_fscore_support(truth, said, average=how, zero_division=np.nan, **given)
        wanted |= {f"{part}_{how}": value for part, value in zip(("precision", "recall", "f1"), three, strict=False)}
    if scores is not None:
        wanted["roc_auc_macro"] = sk.roc_auc_score(truth, scores, **given)
        wanted["average_precision_macro"] = sk.average_precision_score(truth, scores, **given)
    assert values_of(found["metrics"], wanted) == approx(wanted)
    assert all(found["metrics"][key]["low"] <= value <= found["metrics"][key]["high"] for key, value in wanted.items())
    matrices = sk.multilabel_confusion_matrix(truth, said, **given)[:, ::-1, ::-1]
    assert list(found["labels"]) == NAMES
    assert np.array([each["matrix"] for each in found["labels"].values()]) == approx(matrices)
    assert np.array(found["matrix"]) == approx(matrices.sum(axis=0))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_equals_scikit_learn(randoms, tmp_path, layout):
    for random in randoms():
        truth, scores = tags(random)
        assert_like_scikit_learn(judged(**layout(truth, scores, tmp_path)), truth, scores >= 0.5, scores=scores)


@pytest.mark.parametrize(
    "layout",
    [
        lambda truth, said: {"source": named(truth) | named(said, "pred_{}")},
        lambda truth, said: {"truth": lists_of(truth), "predicted": lists_of(said)},
        lambda truth, said: {"truth": truth, "predicted": said, "classes": NAMES},
        lambda truth, said: {
            "source": {name: ["; ".join(row) for row in lists_of(own)] for name, own in (("a", truth), ("b", said))},
            "labels": "a=b",
        },
    ],
)
def test_predicted_labels_equal_scikit_learn_and_take_no_threshold(randoms, layout):
    for random in randoms():
        truth, scores = tags(random)
        said = (scores >= 0.6).astype(int)
        assert_like_scikit_learn(judged(**layout(truth, said)), truth, said)
    with pytest.raises(InputError, match="needs scores"):
        judged(**layout(truth, said), pick="f1")


def best_for_f1(truth, scores, weights):
    """Of equally good ones, any."""
    each = {line: sk.f1_score(truth, scores >= line, sample_weight=weights) for line in np.unique(scores)}
    return [line for line, value in each.items() if value > max(each.values()) - 1e-12]


@pytest.mark.parametrize("weighted", [False, True])
def test_a_rule_picks_for_each_label_as_it_would_for_that_label_alone(randoms, weighted):
    for random in randoms():
        truth, scores = tags(random, 100)
        scores, weights = scores.round(1), weights_of(random, 100, weighted)
        found = judged(truth=truth, score=scores, classes=NAMES, weight=weights, pick="f1")
        lines = [each["threshold"] for each in found["labels"].values()]
        assert all(line in best_for_f1(truth[:, place], scores[:, place], weights) for place, line in enumerate(lines))
        assert_like_scikit_learn(found, truth, scores >= lines, weights, scores)
        assert found["metrics"]["f1_micro"]["optimistic"]
        alone = [judged(truth=truth[:, place], score=scores[:, place], weight=weights, pick="f1") for place in range(4)]
        assert [each["pick"] for each in found["labels"].values()] == [each["pick"] for each in alone]
        assert [each["metrics"] for each in found["labels"].values()] == [each["metrics"] for each in alone]
        (tp, fn), (fp, _) = np.sum([each["pick"]["held_out_result"]["matrix"] for each in alone], axis=0)
        assert found["pick"]["held_out"]["f1_micro"] == approx(2 * tp / (2 * tp + fp + fn))


@pytest.fixture
def given(tmp_path):
    truth, scores = tags(np.random.default_rng(0), 150)
    frame = pd.DataFrame(named(truth) | named(scores, "p_{}") | {"site": np.arange(150) % 2})
    frame.to_csv(tmp_path / "tags.csv", index=False)
    return tmp_path / "tags.csv", truth, scores, frame


def test_labels_keep_their_own_lines_in_a_table_and_a_saved_file(given, tmp_path):
    path, truth, scores, _ = given
    own = ["rude=0.25", "spam=recall>=0.9", "hate=default"]
    written = {"table": {"label_thresholds": tmp_path / "lines.csv"}, "out": tmp_path / "work.evaldesk"}
    found = judged(path, threshold=0.7, label_threshold=own, **written)
    lines = [each["threshold"] for each in found["labels"].values()]
    assert lines == [0.5, 0.25, 0.7, judged(path, truth="spam", pick="recall>=0.9")["threshold"]]
    assert_like_scikit_learn(found, truth, scores >= lines)
    table = pd.read_csv(tmp_path / "lines.csv")[:4]
    assert (table.Label.tolist(), table.Threshold.tolist()) == (NAMES, lines)
    assert judged(tmp_path / "work.evaldesk")["labels"] == found["labels"]
    one = judged(tmp_path / "work.evaldesk", positive="rude", out=tmp_path / "one.evaldesk")
    assert (one["classes"], one["matrix"]) == (["rude", "not rude"], found["labels"]["rude"]["matrix"])
    assert judged(tmp_path / "one.evaldesk", positive="spam")["threshold"] == lines[3]


def test_one_label_has_all_that_two_classes_have(given):
    path, *_ = given
    options = {"cost": "fn=5,fp=1,review=0.5", "pick": "cost", "review": 0.05, "by": "site", "test_set": path}
    one, alone = judged(path, positive="spam", **options), judged(path, truth="spam", **options)
    assert all(one[key] == alone[key] for key in ("matrix", "metrics", "review", "groups", "test", "pick"))


def test_a_filter_keeps_the_lines_that_all_rows_chose(given):
    path, truth, scores, frame = given
    lines = [each["threshold"] for each in judged(path, pick="f1")["labels"].values()]
    rows = frame.site == 1
    assert_like_scikit_learn(judged(path, pick="f1", only="site=1"), truth[rows], (scores >= lines)[rows])


def test_a_count_is_so_many_rows(given):
    frame = given[3].assign(times=np.arange(150) % 3 + 1)
    repeated = judged(frame.loc[frame.index.repeat(frame.times)].drop(columns="times"))["metrics"]
    for key, value in judged(frame, count="times")["metrics"].items():
        assert value == approx(repeated[key])


def test_labels_that_only_repeat_each_other_narrow_no_interval(given):
    _, truth, scores, _ = given
    few, many = (judged(truth=truth[:, [0] * times], score=scores[:, [0] * times])["metrics"] for times in (2, 20))
    for key in ("f1_micro", "f1_macro", "hamming_loss"):
        assert many[key]["high"] - many[key]["low"] == approx(few[key]["high"] - few[key]["low"], rel=0.05)


def test_a_label_is_left_out_only_where_it_is_not_known(given):
    _, truth, scores, frame = given
    frame.loc[:9, "rude"] = -1
    frame.loc[5:14, "p_spam"] = np.nan
    with pytest.raises(InputError, match=r"“rude” holds “-1”, “0”, “1”.*--ignore"):
        judged(frame)
    found = judged(frame, ignore=-1)
    known = np.ones(truth.shape, dtype=bool)
    known[:10, 1] = known[5:15, 3] = False
    wrong = ((scores >= 0.5) != truth) & known
    assert [each["rows"]["used"] for each in found["labels"].values()] == known.sum(axis=0).tolist()
    wanted = {"exact_match": (~wrong.any(axis=1)).mean(), "hamming_loss": wrong.sum() / known.sum()}
    assert values_of(found["metrics"], wanted) == approx(wanted) and "label_gaps" in codes_of(found)


def test_a_label_that_cannot_meet_the_rule_stays_and_is_named(given):
    frame = given[3].assign(hate=0)
    found = judged(frame, pick="recall>=0.8")
    assert found["labels"]["hate"]["threshold"] == 0.5 and found["metrics"]["recall_macro"]["left_out"] == ["hate"]
    assert found["warnings"][0]["code"] == "rule_not_met" and "“hate”" in found["warnings"][0]["message"]


def test_predicting_no_label_is_not_flattered(given):
    assert {"no_better_than_no_labels", "labels_never_predicted"} <= set(codes_of(judged(given[0], threshold=1)))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"by": "site"}, "--by is for one label"),
        ({"review": 0.2}, "--review is for one label"),
        ({"prevalence": 0.1}, "--prevalence is for one label"),
        ({"what_if": "1,2;3,4"}, "--what-if is for one label"),
        ({"scenario": "a=0.3"}, "--scenario is for one label"),
        ({"rename": ["rude=hate"]}, "not merged"),
        ({"positive": "nice"}, "no label “nice”"),
        ({"labels": "rude,site"}, "which output goes with “site”"),
        ({"labels": "rude"}, "two truths or more"),
    ],
)
def test_what_all_labels_cannot_have_is_refused_by_name(given, options, words):
    with pytest.raises(InputError, match=words):
        judged(given[0], **options)


def test_two_models_are_compared_one_label_at_a_time(given):
    with pytest.raises(InputError, match="Name one label with --truth"):
        judged(given[0], given[0])
    assert judged(given[0], given[0], truth="spam")["models"][1]["versus_first"]["fixed"] == 0


def test_features_with_scores_of_their_own_do_not_hide_a_plain_truth(given):
    frame = given[3].assign(label=given[3].spam, score=given[3].p_spam)
    assert judged(frame)["columns"]["truth"] == ["label"]


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize("positive", [None, "<b>=1+1"])
def test_everything_is_exported_with_markup_in_a_name(given, tmp_path, lang, positive):
    evaldesk.evaluate(
        given[0],
        rename={"rude": "<b>=1+1"},
        positive=positive,
        pick="f1",
        lang=lang,
        export_all=tmp_path / "all",
        dpi=72,
    )
    page = (tmp_path / "all" / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;=1+1" in page and "<b>=1+1" not in page


def test_an_average_just_short_of_1_is_no_less_sure_than_its_least_sure_label():
    truth = np.zeros((1000, 4), dtype=int)
    truth[:400, :3], truth[:3, 3] = 1, 1
    said = truth.copy()
    said[-1, 0] = 1
    found = judged(pd.DataFrame(named(truth) | named(said, "pred_{}")))
    lows = [each["metrics"]["precision"]["low"] for each in found["labels"].values()]
    assert min(lows) < found["metrics"]["precision_macro"]["low"] < np.mean(lows) + 0.05


def test_a_slip_in_a_name_and_an_option_without_effect_are_pointed_out():
    truth, scores = tags(np.random.default_rng(0))
    frame = pd.DataFrame(named(truth) | named(scores, "p_{}"))
    (slip,) = judged(frame.rename(columns={"p_spam": "p_spma"}))["warnings"]
    assert slip["code"] == "labels_unpaired" and "“spam”, “p_spma”" in slip["message"]
    assert codes_of(judged(frame, ignore="spam")) == ["option_unused"]
    with pytest.raises(InputError, match="other labels"):
        judged(truth=frame[NAMES], score=pd.DataFrame(named(scores)).rename(columns={"spam": "junk", "hate": "ire"}))


def test_a_submission_is_compared_on_one_label(tmp_path):
    truth, scores = tags(np.random.default_rng(0))
    key = {"id": np.arange(len(truth))}
    first = saved(tmp_path / "a.csv", key | named(truth) | named(scores[::-1], "p_{}"))
    other = saved(tmp_path / "b.csv", key | named(scores), np.arange(len(truth))[::-1])
    auc = judged(first, other, truth="spam")["models"][1]["metrics"]["roc_auc"]["value"]
    assert auc == approx(sk.roc_auc_score(truth[:, 3], scores[:, 3]))
