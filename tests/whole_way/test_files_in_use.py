"""Files that are open twice, which Windows minds."""

from contextlib import ExitStack

import numpy as np
import polars as pl
import psutil
import pytest

import evaldesk
from evaldesk.export.files import write_atomically
from tests.locks import held_open

FRAME = pl.DataFrame({"label": [1, 0, 1, 0], "score": [0.9, 0.6, 0.4, 0.1]})
WRITERS = {
    "a.csv": FRAME.write_csv,
    "a.parquet": FRAME.write_parquet,
    "a.feather": FRAME.write_ipc,
    "a.xlsx": FRAME.write_excel,
    "a.jsonl": FRAME.write_ndjson,
    "a.npz": lambda path: np.savez(path, **FRAME.to_dict()),
}


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv", "out.pdf", "out.evaldesk"])
def test_writing_over_a_file_in_use_says_so_and_writes_nothing(run, tmp_path, name):
    path = tmp_path / name
    path.write_text("old")
    with held_open(path):
        status, out, err = run("report", "--counts", "1,2;3,4", "--out", tmp_path / "first.md", "--out", path)
        with pytest.raises(evaldesk.InputError, match="is open in another program"):
            evaldesk.evaluate(counts="1,2;3,4", out=path)
    assert (status, out) == (2, "") and f"{name}” is open in another program" in err
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_file_that_is_opened_during_the_export_is_named_too(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with ExitStack() as excel, pytest.raises(evaldesk.InputError, match="open in another program"):
        write_atomically(path, lambda _: excel.enter_context(held_open(path)))
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_has_been_read_is_let_go(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path)
    with held_open(path):
        result = evaldesk.evaluate(path, rows=f"all={tmp_path / 'rows.csv'}")
    assert str(path.resolve()) not in [file.path for file in psutil.Process().open_files()]
    path.write_bytes(b"the next run")
    path.unlink()
    assert result.to_dict()["matrix"] == [[1, 1], [1, 1]]
