import json
import subprocess
import sys
from pathlib import Path

import pytest

from evaldesk import cli
from evaldesk.desktop import display
from evaldesk.messages import msg


def test_the_report_has_the_matrix_the_metrics_and_the_warnings(run):
    status, out, err = run("report", "--counts", "95,0;5,0")
    assert (status, err) == (0, "")
    assert "positive                  95         0     95" in out
    assert "undefined" in out and "Nothing was predicted negative." in out and "Accuracy misleads" in out


def test_values_that_start_with_a_minus_are_values(run, tmp_path):
    (tmp_path / "logits.csv").write_text("label,logit\n1,2\n1,-0.0005\n0,-1\n")
    assert json.loads(run("report", tmp_path / "logits.csv", "--threshold", "-1e-3", "--format", "json")[1])[
        "matrix"
    ] == [[2, 0], [0, 1]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--counts"),
        (["--counts", "-5,3;2,9"], "-5"),
        (["--counts", "1,2;3,4", "--threshold", "0.5"], "needs scores"),
        (["--counts", "1,2;3,4", "--example", "virus"], "only one"),
        (["--counts", "1,2;3,4", "--by", "site"], "table of counts"),
        (["--counts", "1,2;3,4", "--level", "95"], "0.95"),
        (["--counts", "1,2;3,4", "--prevalence", "0"], "between 0 and 1"),
        (["--counts", "1,2;3,4", "--cost", "miss=3"], "miss"),
        (["--counts", "1,2;3,4", "--cost", "fn=1,fn=2"], "twice"),
        (["--counts", "1,2;3,4", "--metrics", "f7"], "f7"),
        (["--counts", "1,2;3,4", "--classes", "a,A"], "twice"),
        (["--counts", "1,2;3,4", "--format", "yaml"], "yaml"),
        (["--counts", "1,2;3,4", "--frobnicate"], "--frobnicate"),
        (["--counts", "1,2;3,4", "--lang", "fr"], "one of: en, ja"),
        (["--counts", "1,2;3,4", "--guarantee=1"], "takes no value"),
        (["--counts", "1,2;3,4", "--truth", "label"], "--truth goes with a file"),
        (["--example", "weather", "--score", "risk"], "--score goes with a file"),
        (["--example", "breast-cancer", "--pick", "precision>=0.999"], "naive_bayes"),
        (["--example", "weather", "--threshold", "nan"], "nan"),
        (["--example", "weather", "--pick", "best"], "recall>=X"),
        (["--example", "weather", "--pick", "cost"], "--cost"),
        (["--example", "weather", "--guarantee"], "recall>=X"),
        (["--example", "weather", "--pick", "f1", "--threshold", "0.2"], "only one"),
        (["--example", "weather", "--by", "site"], "site"),
        (["--example", "weather", "--simulate", "cases=1e9"], "10,000,000"),
        (["--example", "weather", "--what-if", "1,2,3;4,5,6;7,8,9"], "3 rows"),
        (["--example", "digits", "--pick", "f1"], "--positive"),
        (["--example", "digits", "--cost", "fn=1"], "--positive"),
        (["--example", "digits", "--lower-is-positive"], "--positive"),
    ],
)
def test_bad_input_gets_one_message_that_names_its_cause_and_no_output(run, words, cause):
    status, out, err = run("report", *words)
    assert (status, out) == (2, "") and cause in err and err.count("\n") == 1


@pytest.mark.parametrize("words", [("--out", "b.doc"), ("--by", "absent"), ("--pick", "precision>=0.999")])
def test_no_file_is_written_if_anything_is_refused(run, tmp_path, words):
    assert run("report", "--example", "breast-cancer", "--out", tmp_path / "a.evaldesk", *words)[0] == 2
    assert not list(tmp_path.iterdir())


def test_a_list_may_be_given_in_parts(run):
    out = run("report", "--counts", "1,2;3,4", "--cost", "fn=20", "--cost", "fp=1", "--format", "json")[1]
    assert json.loads(out)["metrics"]["cost"]["value"] == 2 * 20 + 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_the_output_gets_a_message():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "evaldesk", "report", "--counts", "1,2;3,4", "--lang", "en"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "cannot be printed" in done.stderr and done.stderr.count("\n") == 1


def test_help_and_refusals_speak_japanese(run, capsys):
    assert "ません" in run("report", "absent.csv", "--lang", "ja")[2]
    with pytest.raises(SystemExit):
        cli.main(["--help", "--lang=ja"])
    assert "しきい値" in capsys.readouterr().out


def test_with_no_display_it_says_so_and_prints_the_report(run, monkeypatch):
    monkeypatch.setattr(display, "obstacle", lambda: display.Obstacle(msg("no display"), no_display=True))
    status, out, err = run()
    assert status == 0 and "no display" in err and "Cats and dogs" in out


def test_report_reads_standard_input_and_never_imports_qt(tmp_path):
    script = "import sys; from evaldesk.cli import main; main(sys.argv[1:]); assert 'PySide6' not in sys.modules"
    words = ["report", "-", "--format", "json", "--out", tmp_path / "report.pdf"]
    done = subprocess.run(
        [sys.executable, "-c", script, *words], input=b"label,score\n1,0.9\n0,0.6\n", capture_output=True, check=True
    )
    assert json.loads(done.stdout)["matrix"] == [[1, 0], [1, 0]]
