import io

import numpy as np
import pytest

from evaldesk.errors import Doubt, InputError
from evaldesk.load.formats.text import delimited

SCORES = "id,score\n3,0.3\n1,0.9\n2,0.2\n4,0.6\n"


def test_by_key_with_unmatched_rows_reported(read, saved, judged):
    answers = saved("ID;label\n1.0;1\n 2;0\n7;1\n3;0\n8;0\n", "answers.csv")
    loaded = read(SCORES, join=answers, on="id")
    assert judged(loaded) == ([0, 1, 0], [0.3, 0.9, 0.2])
    assert {cause.code: cause.lines for cause in loaded.skipped} == {"unmatched": (5,), "unmatched_in_second": (4, 6)}
    assert loaded.rows.take(np.array([1, 3])) == [(1, 0.9, 1), (4, 0.6, None)]


def test_a_shared_name_takes_the_second_files_stem(read, saved, judged):
    answers = saved("id,target\n1,1\n2,0\n3,0\n4,1\n", "labels.csv")
    loaded = read(SCORES.replace("score", "target"), join=answers, on="id")
    assert loaded.columns == ("id", "target", "labels.target")
    assert judged(loaded) == ([0, 1, 0, 1], [0.3, 0.9, 0.2, 0.6])


def test_by_row_order(read, saved, judged):
    assert judged(read(SCORES, join=saved("no\nyes\n\nno\nyes\n", "y.txt")))[0] == [0, 1, 0, 1]
    assert judged(read("score\n0,3\n0,9\n0,25\n", join=saved("0\n1\n0\n", "y.txt"))) == ([0, 1, 0], [0.3, 0.9, 0.25])


def test_two_arrays(read, saved):
    def array(values, name):
        buffer = io.BytesIO()
        np.save(buffer, values)
        return saved(buffer.getvalue(), name)

    logits = np.random.default_rng(0).normal(size=(6, 3))
    data = read(array(logits, "a.npy"), join=array([0, 1, 2, 2, 1, 0], "b.npy")).data
    assert (data.truth.tolist(), data.class_scores.values.tolist()) == ([0, 1, 2, 2, 1, 0], logits.tolist())


def test_large_files(read, saved, monkeypatch):
    monkeypatch.setattr(delimited, "SMALL_FILE", 2**12)
    scores = "id,score\n" + "".join(f"k{number},{number % 2}.{number + 1}\n" for number in range(4000))
    answers = "id,label\n" + "".join(f"k{number},{number % 2}\n" for number in reversed(range(4000)))
    data = read(scores, join=saved(answers, "answers.csv"), on="id").data
    assert (data.truth == (data.score.values > 1)).all()


def test_each_file_keeps_its_own_decimal_mark(read, saved):
    loaded = read("id;label\n1;1\n2;0\n", join=saved("id,score\n1,2.125\n2,1.375\n", "scores.csv"), on="id")
    assert loaded.data.score.values.tolist() == [2.125, 1.375]


@pytest.mark.parametrize(
    ("answers", "on", "error", "cause"),
    [
        (
            "id,label\n1,1\n2,0\n2,1\n",
            "id",
            InputError,
            "“answers.csv”, line 4, column “id”: the key “2” is there twice",
        ),
        ("id,label\na,1\nb,0\n", "id", InputError, "no value of “id” in common"),
        ("key,label\n1,1\n2,0\n3,0\n", "id", InputError, "“answers.csv” has no column “id”"),
        ("id,label\n1,1\n2,0\n3,0\n", None, Doubt, "4 rows and “answers.csv” has 3.*--on"),
        ("id,label\n1,1\n2,0\n3,0\n4,1\n", None, Doubt, "not in the same order.*--on"),
    ],
)
def test_refusals(answers, on, error, cause, read, saved):
    with pytest.raises(error, match=cause):
        read(SCORES, join=saved(answers, "answers.csv"), on=on)
