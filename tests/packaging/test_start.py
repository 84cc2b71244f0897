"""The start script, in a copy of the checkout whose .venv holds a stand-in for Python that logs its calls."""

import ast
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STAND_IN = """#!/bin/sh
root=$(dirname "$0")/../..
case "$*" in
*"pip install"*) echo "install $*" >> "$root/log"; echo noise; test ! -e "$root/offline";;
*desktop.display*) test -e "$root/lacking" && echo "[\\"No libEGL.\\", [\\"rm\\", \\"$root/lacking\\"]]" || echo null;;
*" -c "*) ;;
*) echo "run $(pwd -P) $*" >> "$root/log"; test ! -e "$root/lacking" || exit 2;;
esac
"""


@pytest.fixture
def checkout(tmp_path):
    if os.name == "nt":
        pytest.skip("the stand-in is a shell script")
    root = tmp_path / "a checkout"
    shutil.copytree(ROOT / "packaging", root / "packaging")
    shutil.copy(ROOT / "pyproject.toml", root)
    (root / ".venv/bin").mkdir(parents=True)
    (root / ".venv/bin/python").write_text(STAND_IN)
    (root / ".venv/bin/python").chmod(0o755)
    return root


def start(checkout, *arguments, **streams):
    log = checkout / "log"
    log.write_text("")
    streams = streams or {"input": "y\n", "capture_output": True}
    command = [sys.executable, checkout / "packaging/start.py", *arguments]
    done = subprocess.run(command, cwd=checkout.parent, text=True, timeout=60, **streams)
    return done, log.read_text().splitlines()


def kinds(checkout, *arguments):
    return [line.split()[0] for line in start(checkout, *arguments)[1]]


def test_arguments_and_folder_reach_the_application_and_its_output_stays_clean(checkout):
    done, (installed, ran) = start(checkout, "report", "data/scores.csv")
    assert re.search(r"--constraint packaging/pins.txt --editable \.(\[old-cpu])?$", installed)
    assert ran == f"run {checkout.parent} -P -m evaldesk report data/scores.csv"
    assert (done.returncode, done.stdout) == (0, "")


def test_it_installs_only_when_something_changed(checkout):
    assert kinds(checkout) == ["install", "run"]
    assert kinds(checkout) == ["run"]
    installed, ran = start(checkout, "--test", "-x")[1]
    assert installed.endswith("test]")
    assert ran == f"run {checkout} -m pytest -x"
    assert kinds(checkout) == kinds(checkout, "--test") == ["run"]
    for changed in ("packaging/pins.txt", "pyproject.toml"):
        (checkout / changed).write_text("changed")
        assert kinds(checkout) == ["install", "run"]
    assert kinds(checkout.rename(checkout.with_name("moved"))) == ["install", "run"]


def test_windows_finds_the_checkout_whatever_its_name(checkout):
    checkout = checkout.rename(checkout.with_name("山田"))
    pointer = checkout / ".venv/Lib/site-packages/_editable_impl_evaldesk.pth"
    pointer.parent.mkdir(parents=True)
    pointer.write_text(str(checkout), encoding="utf-8")
    start(checkout)
    assert (pointer.parent / pointer.read_text(encoding="ascii")).resolve() == checkout


def test_a_failed_installation_is_tried_again(checkout):
    (checkout / "offline").touch()
    done, calls = start(checkout)
    assert (done.returncode, len(calls)) == (1, 1)
    assert "could not be installed" in done.stderr
    (checkout / "offline").unlink()
    assert kinds(checkout) == ["install", "run"]


@pytest.mark.parametrize(
    ("arguments", "answer", "status"),
    [([], b"y\n", 0), ([], b"\n", 2), (["report"], b"y\n", 2), (["--test"], b"y\n", 0), (["--test"], b"n\n", 2)],
)
def test_on_a_terminal_it_offers_to_install_what_the_window_lacks(checkout, arguments, answer, status):
    (checkout / "lacking").touch()
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    done, _ = start(checkout, *arguments, stdin=terminal, stderr=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == status
    assert (checkout / "lacking").exists() == bool(status)


def test_without_a_terminal_it_installs_no_system_package(checkout):
    (checkout / "lacking").touch()
    assert start(checkout)[0].returncode == 2
    assert (checkout / "lacking").exists()


def test_the_tests_do_not_start_without_the_libraries_that_qt_needs(checkout):
    (checkout / "lacking").touch()
    done, calls = start(checkout, "--test")
    assert (done.returncode, len(calls)) == (2, 1)
    assert "No libEGL." in done.stderr


@pytest.mark.parametrize(("features", "old"), [("sse2 avx", True), ("sse2 avx avx2", False), ("fp asimd", False)])
def test_an_old_processor_is_recognised(tmp_path, features, old):
    (tmp_path / "cpuinfo").write_text(f"flags\t: {features}\n")
    assert runpy.run_path(str(ROOT / "packaging/starting.py"))["lacks_avx2"](tmp_path / "cpuinfo") == old


@pytest.mark.parametrize(
    ("pretence", "named"),
    [
        ("sys.version_info = (3, 10, 9); sys.version = '3.10.9 (main)'", "3.10.9"),
        ("sys.version_info = (3, 15, 0); sys.version = '3.15.0 (main)'", "3.15.0"),
        ("sys.maxsize = 2**31 - 1", "a 32-bit build"),
        ("sysconfig.get_config_var = {'Py_GIL_DISABLED': 1}.get", "a free-threaded build"),
        ("sysconfig.get_platform = lambda: 'win-arm64'", "a build for ARM"),
    ],
)
def test_a_python_without_wheels_is_told_at_once_which_to_use(tmp_path, pretence, named):
    shutil.copy(ROOT / "packaging/start.py", tmp_path)  # alone, so that it can install nothing
    script = f"import runpy, sys, sysconfig; {pretence}; runpy.run_path('start.py')"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith(f"evaldesk needs Python 3.11 to 3.14, and this is {named}")
    assert done.stderr.endswith("3.14 start.py\n")


def test_the_script_has_no_syntax_that_python_2_lacks():
    tree = ast.parse((ROOT / "packaging/start.py").read_bytes().decode("ascii"))
    newer = (ast.JoinedStr, ast.FunctionDef, ast.AnnAssign, ast.NamedExpr, ast.Starred, ast.Match)
    assert not [node for node in ast.walk(tree) if isinstance(node, newer)]


@pytest.mark.parametrize("page", ["README.md", "docs/README.ja.md", "docs/install.md", ".github/workflows/tests.yml"])
def test_the_pages_name_the_pythons_that_the_script_accepts(page):
    script = (ROOT / "packaging/start.py").read_text()
    oldest, newest = re.findall(r"(?m)^(?:OLDEST|NEWEST) = \(3, (\d+)\)", script)
    assert re.search(rf"3\.{oldest}\D{{1,4}}3\.{newest}", (ROOT / page).read_text(encoding="utf-8"))


def test_a_python_without_venv_is_told_what_to_install(checkout, monkeypatch):
    shutil.rmtree(checkout / ".venv")
    (checkout / "ensurepip.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(checkout))
    done, _ = start(checkout)
    assert done.returncode == 1
    assert re.search(r"apt-get install python3\.\d+-venv", done.stderr)


def test_every_dependency_is_pinned():
    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    pinned = {name(line) for line in (ROOT / "packaging/pins.txt").read_text().splitlines() if "==" in line}
    assert {name(requirement) for group in groups for requirement in group} - pinned == set()
