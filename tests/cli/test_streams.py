"""What a reader gets through a real pipe."""

import json
import os
import subprocess
import sys

import pytest

from evaldesk import progress
from evaldesk.cli import commands
from evaldesk.messages import msg

REPORT = ["report", "--example", "cats-dogs", "--lang", "ja"]


def command(*words, code_page):
    script = f"from evaldesk.cli import main, streams; streams._console_code_page = lambda: {code_page}; exit(main())"
    return [sys.executable, "-c", script, *words]


def piped(*words, code_page):
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(command(*words, code_page=code_page), capture_output=True, env=legacy)


@pytest.mark.parametrize(("code_page", "marked"), [(0, False), (65001, False), (932, True)])
def test_japanese_and_signs_survive_a_pipe(code_page, marked):
    text = piped(*REPORT, code_page=code_page).stdout.decode()
    assert "混同行列" in text and "≥" in text and "\r" not in text
    assert text.count("\ufeff") == text.startswith("\ufeff") == marked


def test_a_refusal_survives_a_pipe_too():
    assert piped("report", "猫.csv", "--lang", "ja", code_page=437).stderr.decode().startswith("\ufeffevaldesk: ")


def test_json_reads_the_same_in_any_code_page(run):
    words = ["report", "--counts", "1,2;3,4", "--classes", "猫,≥5😀", "--format", "json"]
    assert json.loads(piped(*words, code_page=437).stdout.decode("cp437")) == json.loads(run(*words)[1])


def test_a_file_gets_no_mark(tmp_path):
    with (tmp_path / "out.txt").open("wb") as file:
        subprocess.run(command("--help", "--lang", "ja", code_page=932), stdout=file, check=True)
    text = (tmp_path / "out.txt").read_text(encoding="utf-8")
    assert "しきい値" in text and "\ufeff" not in text


@pytest.mark.parametrize(
    ("words", "status"), [(REPORT, 0), (["--help"], 0), (["--version"], 0), ([*REPORT, "--require", "recall>=1"], 1)]
)
def test_a_closed_pipe_is_no_error_and_hides_no_verdict(words, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "evaldesk", *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr.count(b"\n")) == (status, status)


def test_progress_is_wiped_off_a_terminal_without_escape_codes(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with monkeypatch.context() as patch, commands._progress_on_terminal():
        patch.setattr(commands.time, "monotonic", lambda: float("inf"))
        progress.report(msg("猫"), 0.5)
    assert capsys.readouterr().err == "\r\r猫 50%\r      \r"
