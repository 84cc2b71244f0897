import numpy as np
import pytest

from evaldesk.errors import InputError
from evaldesk.load.rows.frame_rows import memory_rows

TEXT = "code,label,score,age,^note.*$\n007,1,0.9,9,=1+1\n008,0,0.2,10,Ünter\n009,0,0.4,,-x\n"
ALL = np.arange(3)


@pytest.fixture
def rows(read):
    return read(TEXT).rows


def test_numbers_are_numbers_and_codes_stay_text(rows):
    rows.frame()
    assert rows.take(np.array([1])) == [("008", 0, 0.2, 10, "Ünter")]


def test_sorting_and_searching_give_positions_among_the_rows_asked_about(rows):
    chosen = np.array([2, 0, 1])
    assert rows.sorted_by("age", chosen, descending=False).tolist() == [1, 2, 0]
    assert rows.sorted_by("age", chosen, descending=True).tolist() == [2, 1, 0]
    assert rows.containing("üNT", chosen).tolist() == [2]
    assert rows.containing(".9", chosen).tolist() == [1]


def test_a_changed_file_is_noticed(rows, tmp_path):
    (tmp_path / "table.csv").write_text("label,score\n1,0.5\n")
    with pytest.raises(InputError, match="has changed"):
        rows.take(ALL)
    with pytest.raises(InputError, match="has changed"):
        rows.frame()


def test_rows_in_memory():
    rows = memory_rows({"animal": np.array(["cat", "dog"]), "scores": np.eye(2)})
    assert rows.take(np.array([1])) == [("dog", [0.0, 1.0])]
