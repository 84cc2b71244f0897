"""A compared file that is laid out otherwise than the first is still read as it was meant."""

from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import evaldesk
from evaldesk import InputError
from tests.whole_way.outputs import TREES, codes_of, judged, probabilities, saved, score_columns, truth_of


@pytest.fixture
def two(tmp_path):
    random = np.random.default_rng(0)
    truth = random.integers(2, size=200)
    old, new = (probabilities(random, truth, 2, skill)[:, 1] for skill in (1, 2))
    keys = np.arange(1, 201)

    def compare(first, other, shuffled=True, **options):
        order = random.permutation(200) if shuffled else None
        return judged(saved(tmp_path / "a.csv", first), saved(tmp_path / "b.csv", other, order), **options)

    def plain(scores):
        return {"id": keys, "label": truth, "score": scores}

    def pipeline(scores):
        return {"id": keys, "gold": truth, "label": (scores >= 0.5) * 1, "score": np.maximum(scores, 1 - scores)}

    return SimpleNamespace(**locals(), auc=roc_auc_score(truth, new))


def auc_of(found):
    return found["models"][1]["metrics"]["roc_auc"]["value"]


@pytest.mark.parametrize("truth", [True, False])
@pytest.mark.parametrize(
    ("own", "other", "on"),
    [("id", "ID", None), ("id", "row_id", None), ("image", "image", None), ("image", "path", "image=path")],
)
def test_the_key_may_have_another_name(two, own, other, on, truth):
    keys = two.keys if own == "id" else [f"img/{key}.png" for key in two.keys]
    first = {own: keys, "label": two.truth, "score": two.old}
    found = two.compare(first, {other: keys, "label": two.truth if truth else None, "score": two.new}, on=on)
    assert auc_of(found) == approx(two.auc) and not found["warnings"]
    assert found["models"][1]["versus_first"]["key"] == own


def test_a_file_with_no_truth_is_taken_in_order_only_where_it_has_no_key_and_that_is_said(two):
    found = two.compare(two.plain(two.old), {"score": two.new}, shuffled=False)
    assert auc_of(found) == approx(two.auc) and codes_of(found) == ["order_assumed"]
    assert found["models"][1]["versus_first"]["key"] is None
    with pytest.raises(InputError, match="no column “id”"):
        two.compare(two.plain(two.old), {"score": two.new}, on="id")
    with pytest.raises(InputError, match="no column of true labels"):
        two.compare(two.plain(two.old), {"row_id": two.keys - 1, "score": two.new})


@pytest.mark.parametrize(("first", "other"), [("plain", "pipeline"), ("pipeline", "plain"), ("pipeline", "pipeline")])
def test_a_name_may_be_the_truth_in_one_file_and_the_answer_in_the_other(two, first, other):
    found = two.compare(getattr(two, first)(two.old), getattr(two, other)(two.new))
    assert auc_of(found) == approx(two.auc) and not found["warnings"]


def test_a_pipelines_answers_without_their_truth_stay_answers(two):
    assert auc_of(two.compare(two.pipeline(two.old), two.pipeline(two.new) | {"gold": None})) == approx(two.auc)


def test_the_verdict_names_columns_that_are_not_the_first_files(two, tmp_path):
    two.compare(two.plain(two.old), two.pipeline(two.new))
    assert "In its file: “gold” as the truth" in str(evaldesk.evaluate(tmp_path / "a.csv", tmp_path / "b.csv"))


def test_a_compared_models_reversed_scores_are_pointed_out(two):
    (warning,) = two.compare(two.plain(two.old), two.plain(1 - two.new))["warnings"]
    assert warning["code"] == "scores_reversed" and "“b”" in warning["message"]


def test_a_model_that_only_answers_fewer_rows_is_not_called_better(tmp_path):
    random = np.random.default_rng(0)
    truth = truth_of(random, 3, 600)
    shares = probabilities(random, truth, 3)
    timid = np.sqrt(shares) / np.sqrt(shares).sum(axis=1, keepdims=True)
    files = [
        saved(tmp_path / f"{name}.csv", {"label": TREES[truth], **score_columns(own)})
        for name, own in (("a", shares), ("b", timid))
    ]
    text = str(evaldesk.evaluate(*files, threshold=0.6))
    assert f"“b” answers {100 * (timid.max(axis=1) >= 0.6).mean():.3g}% of the rows" in text
    assert "more often" not in text and "better" not in text
