"""What the desktop tells a starting application."""

import json
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QLocale

SCRIPT = """
import json, pathlib
import evaldesk
from evaldesk.gui.files import preferences
from PySide6.QtWidgets import QApplication

preferences.own_folder = pathlib.Path.cwd
window = evaldesk.show(block=False)
print(json.dumps([QApplication.arguments(), QApplication.isLeftToRight(), QApplication.platformName()]))
window.close()
"""


def test_qt_knows_every_argument_that_could_be_a_file_and_acts_on_no_option(tmp_path):
    """On macOS, Qt drops the open events for just those files that are among its arguments."""
    (tmp_path / "script.py").write_text(SCRIPT)
    unusual = {"地域　a.csv": "地域　a.csv", "\udcff": "?"} if os.name == "posix" else {}  # Qt on Windows keeps neither
    words = ["a.csv", "--title", "b.csv", "-reverse", "--platform", "minimal", *unusual]
    printed = subprocess.check_output([sys.executable, "script.py", *words], cwd=tmp_path)
    known = ["evaldesk", "script.py", "a.csv", "b.csv", "minimal", *unusual.values()]
    assert json.loads(printed) == [known, True, "offscreen"]


@pytest.mark.parametrize(
    ("desktop", "variable", "menu"),
    [("ja_JP", "", "ファイル(&F)"), ("de_DE", "", "&File"), ("ja_JP", "en_US.UTF-8", "&File")],
)
def test_without_lang_the_window_speaks_the_desktops_language(start, monkeypatch, desktop, variable, menu):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", variable)
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(desktop))
    assert start().window.menuBar().actions()[0].text() == menu
