import numpy as np
import polars as pl
import pytest

from evaldesk import progress
from evaldesk.errors import InputError
from evaldesk.export import outputs
from evaldesk.export.tables import long_tables
from evaldesk.export.tables.long_tables import Numbers, RepeatedNames, write_frame
from evaldesk.load.rows.frame_rows import memory_rows
from evaldesk.workspace.evaluation.rows import RowChoice
from tests.evaluations import evaluated

TEXT = "code,label,score,age,^note.*$\n007,1,0.9,9,=1+1\n008,0,0.2,10,Ünter\n009,0,0.4,,-x\n"
ALL = np.arange(3)


@pytest.fixture
def evaluation(tmp_path):
    (tmp_path / "table.csv").write_text(TEXT, encoding="utf-8")
    return evaluated(tmp_path / "table.csv")


@pytest.fixture
def frame(evaluation):
    return evaluation.loaded.rows.frame()


def test_csv_is_marked_and_holds_no_formula(frame, tmp_path):
    labels = {
        "label": RepeatedNames(["@a", "-1"], np.array([0, 1])),
        "gap": RepeatedNames(["-0.5", "1.0"], np.array([0, 1])),
    }
    write_frame(tmp_path / "out.csv", frame, np.array([0, 2]), labels)
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines() == [
        "\ufeffcode,label,score,age,＾note.*$,label_,gap",
        "007,1,0.9,9,'=1+1,'@a,-0.5",
        "009,0,0.4,,'-x,-1,1.0",
    ]


def test_parquet_keeps_the_cells(frame, tmp_path):
    write_frame(tmp_path / "out.parquet", frame, ALL, {})
    assert pl.read_parquet(tmp_path / "out.parquet").row(0) == ("007", 1, 0.9, 9, "=1+1")


def test_an_undefined_number_is_an_empty_cell(tmp_path):
    Numbers({"count": np.array([1, 2]), "gap": np.array([-0.5, np.nan])}, {}).write(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig") == "count,gap\n1,-0.5\n2,\n"


def test_a_list_is_written_as_text(tmp_path):
    rows = memory_rows({"animal": np.array(["cat", "dog"]), "scores": np.eye(2)})
    write_frame(tmp_path / "out.csv", rows.frame(), np.array([0]), {})
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig") == 'animal,scores\ncat,"[1.0, 0.0]"\n'


def test_the_source_is_never_overwritten(evaluation, tmp_path):
    with pytest.raises(InputError, match="being evaluated"):
        outputs.write_rows(evaluation, RowChoice(), tmp_path / "table.csv")


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
@pytest.mark.parametrize("chosen", [ALL, ALL[:0]])
def test_writing_in_blocks_gives_the_same_rows(frame, tmp_path, monkeypatch, name, chosen):
    def written():
        labels = {"kind": RepeatedNames(["a", "=b", "c"], chosen), "place": RepeatedNames(["0", "1", "2"], chosen)}
        write_frame(tmp_path / name, frame, chosen, labels)
        return (pl.read_csv if name == "out.csv" else pl.read_parquet)(tmp_path / name)

    whole = written()
    monkeypatch.setattr(long_tables, "_CELLS_A_BLOCK", 1)
    assert written().equals(whole)
    assert whole.shape == (len(chosen), 7)


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_cancelling_between_blocks_leaves_no_file(evaluation, tmp_path, monkeypatch, name):
    def cancel_midway(message, fraction):
        if "Writing" in str(message) and fraction:
            raise progress.Cancelled

    monkeypatch.setattr(long_tables, "_CELLS_A_BLOCK", 1)
    with progress.watching(cancel_midway), pytest.raises(progress.Cancelled):
        outputs.write_rows(evaluation, RowChoice(), tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["table.csv"]
