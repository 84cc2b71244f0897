"""Nested values give the same columns, whatever holds them."""

import io
import json

import pandas as pd
import polars as pl
import pytest

from evaldesk.load.formats.catalog import open_source
from evaldesk.load.formats.python_data import from_frame
from evaldesk.load.source import MemorySource, Reading
from evaldesk.load.tables.nested import MOST_RECORDS


def typed(records):
    return pl.DataFrame(records, infer_schema_length=None)


def parquet(records):
    buffer = io.BytesIO()
    typed(records).write_parquet(buffer)
    return MemorySource("data", buffer.getvalue())


HOLDERS = {
    "Parquet": parquet,
    "JSON": lambda records: MemorySource("data", json.dumps(records).encode()),
    "JSON Lines": lambda records: MemorySource("data", "\n".join(map(json.dumps, records)).encode()),
    "polars": lambda records: from_frame(typed(records)),
    "pandas": lambda records: from_frame(pd.DataFrame(records)),
    "dicts": from_frame,
}


@pytest.fixture(params=HOLDERS)
def held(request):
    return HOLDERS[request.param]


@pytest.fixture
def columns(held):
    return lambda records, **roles: open_source(held(records), Reading(**roles)).sample.to_dict(as_series=False)


def test_records_within_records(columns):
    found = columns([{"out": {"best": {"p": 0.9}, "n": 1}}, {"out": {"best": None, "n": 2}}])
    assert found == {"out.best.p": [0.9, None], "out.n": [1, 2]}


def test_dense_and_sparse_vectors(columns):
    vectors = [
        {"type": 1, "values": [0.5, 0.25, 0.25]},
        {"type": 0, "size": 3, "indices": [0, 2], "values": [0.75, 0.25]},
        {"type": 0, "size": 3, "indices": [], "values": []},
    ]
    found = columns([{"probability": vector} for vector in vectors])
    assert found == {"probability.values": [[0.5, 0.25, 0.25], [0.75, 0, 0.25], [0, 0, 0]]}


def test_sparse_vectors_of_one_value_each_are_judged(held, read):
    vectors = [{"type": 0, "size": 3, "indices": [said], "values": [1.0]} for said in (0, 1, 2, 2, 1, 0)]
    records = [{"label": row % 3, "probability": vector} for row, vector in enumerate(vectors)]
    loaded = read(held(records), truth="label", class_scores=("probability.values",))
    assert loaded.data.class_scores.values.argmax(axis=1).tolist() == [0, 1, 2, 2, 1, 0]


def test_a_sparse_vector_that_contradicts_itself_has_no_scores(held, read):
    vectors = [{"type": 0, "size": 2, "indices": indices, "values": [0.75, 0.25]} for indices in ([0, 1], [0, 7], [1])]
    records = [{"label": row % 2, "probability": vector} for row, vector in enumerate(vectors * 2)]
    loaded = read(held(records), truth="label", class_scores=("probability.values",))
    assert loaded.skipped[0].lines == (2, 3, 5, 6)


def test_a_vast_sparse_vector_is_not_filled_in(columns):
    vector = {"type": 0, "size": 2**18, "indices": [5, 9], "values": [1.0, 2.0]}
    assert isinstance(columns([{"features": vector}] * 2)["features.values"][0], str)


@pytest.mark.parametrize(("names", "scores"), [("labels", "scores"), ("displayNames", "confidences")])
def test_scores_beside_their_classes(names, scores, columns):
    records = [{names: ["dog", "cat"], scores: [0.9, 0.1]}, {names: ["cat", "dog"], scores: [0.6, 0.4]}]
    found = columns([*records, {names: None, scores: None}, {names: [], scores: []}])
    assert found == {"score_dog": [0.9, 0.4, None, None], "score_cat": [0.1, 0.6, None, None]}


@pytest.mark.parametrize("named", [{"scores": ("scores",)}, {"class_scores": ("scores",), "predicted": "labels"}])
def test_a_list_of_scores_can_be_named_as_saved_workspaces_do(named, held, read):
    records = [{"gold": "a", "labels": list(order), "scores": [0.75, 0.25]} for order in ("ab", "ba", "ab")]
    loaded = read(held(records), truth="gold", settled=True, **named)
    assert loaded.data.class_scores.values[:, 0].tolist() == [0.75, 0.25, 0.75]


def test_a_saved_reading_that_names_a_vectors_type_still_opens(held, read):
    records = [{"label": row, "raw": {"type": 1, "values": [1.0 - row, row]}} for row in (0, 1, 1)]
    loaded = read(held(records), truth="label", predicted="raw.type", class_scores=("raw.values",), settled=True)
    assert loaded.data.class_scores.values.argmax(axis=1).tolist() == [0, 1, 1]


def test_a_one_hot_truth_names_no_classes(columns):
    assert list(columns([{"labels": [0, 1], "scores": [0.2, 0.8]}] * 2)) == ["labels", "scores"]


@pytest.mark.parametrize("key", ["score", "prob"])
def test_records_of_a_label_and_its_score(key, columns):
    def rows(*answers):
        return [{"out": [{"label": label, key: score} for label, score in answer.items()]} for answer in answers]

    assert columns(rows({1: 0.9, 0: 0.1}, {0: 0.7, 1: 0.3})) == {"out.score_1": [0.9, 0.3], "out.score_0": [0.1, 0.7]}
    found = columns(rows({"a": 0.1, "b": 0.8}, {"c": 0.6}, {}))
    assert found == {"out.predicted": ["b", "c", None], "out.confidence": [0.8, 0.6, None]}


def test_other_records_go_by_position(columns):
    found = columns([{"votes": [{"decision": "A"}, {"decision": "B"}]}, {"votes": [{"decision": "B"}]}])
    assert found == {"votes.0.decision": ["A", "B"], "votes.1.decision": ["B", None]}
    long = columns([{"turns": [{"n": number} for number in range(50)]}] * 2)
    assert list(long)[MOST_RECORDS - 1 :] == [f"turns.{MOST_RECORDS - 1}.n", "turns"]


def test_a_field_that_is_a_record_only_at_times_loses_nothing():
    source = HOLDERS["JSON"]([{"out": {"p": 0.9}}, {"out": "timeout"}])
    found = open_source(source, Reading()).sample.to_dict(as_series=False)
    assert found == {"out.p": [0.9, None], "out": [None, "timeout"]}


def test_bare_lists_of_records_give_plain_names():
    source = HOLDERS["JSON"]([[{"label": "a", "score": 0.9}, {"label": "b", "score": 0.1}]] * 2)
    assert open_source(source, Reading()).columns == ("score_a", "score_b")
