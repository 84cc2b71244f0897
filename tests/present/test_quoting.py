"""Commands in real shells. PowerShell reads them alike on every system."""

import re
import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaldesk.export.reports.long_command import for_posix, for_powershell
from evaldesk.export.wrapping import text_width
from evaldesk.present.quoting import quotable, unescaped, windows_line
from tests.shells import BATCH_FILE, CMD, POWERSHELLS, SH, received

ROOT = Path(__file__).parents[2]
QUOTABLE = [
    *("recall>=0.9", "<=50K", "90,10;5,95", "fn=20,fp=1", "a b", " a ", "it's", "@a", "a^b", "a&mkdir b", "a|b"),
    *("(a)", "{a}", "[a]", "*", "~", "#a", "a;b", "C:\\my data\\a.csv", "C:\\data\\a.csv", "\\\\server\\a b\\c"),
    *("0.5", "1.10", "007", "1e3", "0x10", "1kb", "1d", "0.30000000000000004", "12345678901234567890", "+1", ".5"),
    *("-", "--", "-a.b", "-a:b", "--threshold=-1e-09", "--title=", "--zoom=-0.5,0.5", "./-a.csv", "{U+0024}"),
]
UNQUOTABLE = [
    *("1%", "%PATH%", "--%", "!PATH!", "$PWD", "$(mkdir a)", "a`nb", 'a"b', '" & mkdir a & "'),
    *("a\nmkdir b", "a\tb", "my folder\\", "folder\\"),
]
NOT_ASCII = ["猫", "地域　名", "recall≥0.9", "‘a’", "–a", "“; mkdir a; ”", "„a"]
LONG = [
    *("report", "folder " * 12, "b.csv", "--counts", "1,2;" * 60, "--classes", "it's $a " * 20),
    *("--by", "地域" * 40, "--pick", "recall>=0.9", "--guarantee", "--threshold=-1e-09", "--title=", "-x"),
]


def line(words):
    return windows_line(["evaldesk", *words])


@pytest.mark.parametrize("shell", [CMD, BATCH_FILE, *POWERSHELLS])
def test_every_shell_of_windows_takes_each_word_literally(shell, tmp_path):
    plain, escaped = received(shell, tmp_path, line(QUOTABLE), line(QUOTABLE + UNQUOTABLE))
    assert plain == QUOTABLE
    assert unescaped(escaped) == QUOTABLE + UNQUOTABLE


@pytest.mark.parametrize("shell", [CMD, *POWERSHELLS])
def test_japanese_and_typographic_quotes_stay_text(shell, tmp_path):
    (words,) = received(shell, tmp_path, line(NOT_ASCII))
    assert unescaped(words) == NOT_ASCII


def test_a_usual_command_is_written_as_one_would_type_it():
    words = ["report", "C:\\data\\a.csv", "--pick", "recall>=0.9", "--level", "0.9"]
    assert line(words) == 'evaldesk report C:\\data\\a.csv --pick "recall>=0.9" --level 0.9'
    assert line(["--unit", "$"]) == 'evaldesk --unit "{U+0024}" --escaped'


@given(st.lists(st.lists(st.sampled_from([*'{}$\\"%a', "U+0024", "{U+007B}"])).map("".join)))
def test_escaping_can_be_undone(words):
    assert unescaped(quotable(words)) == words


def test_code_points_are_read_only_when_asked(run):
    words = ["report", "--counts", "1,2;3,4", "--classes", "{U+0024}5,none", "--format", "json"]
    assert '"$5"' in run(*words, "--escaped")[1]
    assert '"{U+0024}5"' in run(*words)[1]


@pytest.mark.parametrize("shell", [SH])
def test_a_command_from_a_page_runs_in_sh(shell, tmp_path):
    assert received(shell, tmp_path, for_posix(["evaldesk", *LONG], 50)) == [LONG]


@pytest.mark.parametrize("shell", POWERSHELLS)
def test_a_command_from_a_page_runs_in_powershell(shell, tmp_path):
    (words,) = received(shell, tmp_path, for_powershell(["evaldesk", *LONG], 50))
    assert unescaped(words) == LONG


@pytest.mark.parametrize("continued", [for_posix, for_powershell])
def test_a_command_fits_the_page(continued):
    assert max(map(text_width, continued(["evaldesk", *LONG], 50).splitlines())) <= 56
    assert continued(["evaldesk", "report", "a.csv"], 50) == "evaldesk report a.csv"


def test_no_line_for_powershell_starts_with_the_users_text():
    heading, first, *others = for_powershell(["evaldesk", *LONG], 50).splitlines()
    assert heading == "# PowerShell" and first.startswith("evaldesk report ")
    assert others and all(re.match(r'"?--|\+ "', each) for each in others)


def commands_in_the_manual():
    """Those in blocks, each as if `evaldesk` were its program."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    lines = [line for block in re.findall(r"(?s)```sh\n(.*?)```", text) for line in block.splitlines()]
    assert len(lines) > 20
    assert {line.split()[0] for line in lines} == {"evaldesk", "python", "sudo"}
    return [f"evaldesk {line}" for line in lines]


@pytest.mark.parametrize("shell", [SH, CMD, *POWERSHELLS])
def test_the_manuals_commands_mean_the_same_in_every_shell(shell, tmp_path):
    commands = commands_in_the_manual()
    assert received(shell, tmp_path, *commands) == [shlex.split(command)[1:] for command in commands]
