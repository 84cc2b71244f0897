import errno
import os
import stat

import pytest

from evaldesk import progress
from evaldesk.errors import InputError
from evaldesk.export import outputs
from evaldesk.export.figures.style import FigureStyle
from evaldesk.export.files import write_atomically, write_bytes
from tests.evaluations import evaluated
from tests.export.samples import write_scores

STYLE = FigureStyle(dpi=40)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (progress.Cancelled(), progress.Cancelled)],
)
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, failure, raised):
    path = tmp_path / "old.csv"
    path.write_text("old")

    def half(temporary):
        temporary.write_text("ne")
        assert path.read_text() == "old"
        raise failure

    with pytest.raises(raised):
        write_atomically(path, half)
    assert (names_in(tmp_path), path.read_text()) == (["old.csv"], "old")


@pytest.mark.parametrize("suffix", [".evaldesk", ".xlsx", ".json"])
def test_a_full_disk_is_named(tmp_path, monkeypatch, suffix):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=f"out{suffix}” cannot be written: No space left"):
        outputs.write_report(evaluated(counts="1,2;3,4"), tmp_path / f"out{suffix}")
    assert names_in(tmp_path) == []


@posix_only
def test_a_link_and_a_mode_are_kept(tmp_path):
    real, link = tmp_path / "real.md", tmp_path / "link.md"
    real.touch(0o600)
    link.symlink_to(real)
    write_bytes(link, b"new")
    assert link.is_symlink() and real.read_bytes() == b"new" and stat.S_IMODE(real.stat().st_mode) == 0o600


@posix_only
def test_no_source_is_overwritten_under_any_name(tmp_path):
    source, held_out = write_scores(tmp_path / "matrix.csv"), write_scores(tmp_path / "test.csv", seed=1)
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    evaluation, before = evaluated(source, score="score", test_set=held_out), names_in(tmp_path)
    for name in before:
        with pytest.raises(InputError, match="being evaluated"):
            outputs.write_table(evaluation, "metrics", tmp_path / name)
    with pytest.raises(InputError, match="being evaluated"):
        outputs.write_all(evaluation, tmp_path, STYLE)
    assert names_in(tmp_path) == before and not evaluation.workspace.source.changed()


@pytest.mark.parametrize(
    ("kind", "name", "file", "words"),
    [
        ("figures", "matrix", "m.gif", "must end in"),
        ("figures", "pie", "m.png", "no choice"),
        ("figures", "pr", "m.png", "need scores"),
        ("figures", "matrix", "nowhere/m.png", "folder does not exist"),
        ("tables", "thresholds", "t.csv", "need scores"),
        ("tables", "models", "t.csv", "only one model"),
        ("tables", "metrics", "good.md", "named twice"),
    ],
)
def test_one_bad_name_stops_the_whole_batch(tmp_path, kind, name, file, words):
    good = {"figures": [("matrix", tmp_path / "good.svg")], "tables": [("matrix", tmp_path / "good.md")]}
    good[kind].append((name, tmp_path / file))
    with pytest.raises(InputError, match=words):
        outputs.Batch([tmp_path / "good.json"], **good).write(evaluated(counts="1,2;3,4"), STYLE)
    assert names_in(tmp_path) == []


def test_export_all_writes_what_the_data_has(tmp_path):
    assert outputs.write_all(evaluated(counts="95,7;5,300"), tmp_path / "new" / "all", STYLE) == []
    names = names_in(tmp_path / "new" / "all")
    assert {
        "histogram.png",
        "roc.pdf",
        "people.svg",
        "matrix.svg",
        "matrix.csv",
        "metrics.tex",
        "report.pdf",
        "report.html",
    } <= set(names)
    assert len(names) == 25
