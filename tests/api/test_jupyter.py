"""In a real kernel, with no magic."""

import json
import sys
import time

import pytest
from jupyter_client import KernelManager

# The test's own client says this on Windows.
pytestmark = pytest.mark.filterwarnings("ignore:Proactor event loop does not implement add_reader")

WATCH = """
from PySide6.QtCore import QEvent, QObject

class Watch(QObject):
    paints = 0

    def eventFilter(self, watched, event):
        self.paints += event.type() == QEvent.Type.Paint
        return False

watch = Watch()
window.installEventFilter(watch)
"""
TYPE_AND_CLOSE = """
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

def type_and_close():
    opened = next(each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not window)
    box = opened.findChild(QLineEdit, "threshold_box")
    box.selectAll()
    QTest.keyClicks(box, "0.25")
    QTest.keyClick(box, Qt.Key.Key_Return)
    opened.close()
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a cell, and gives what it displays."""
    spec = {"argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"], "display_name": "own"}
    (tmp_path / "kernels" / "own").mkdir(parents=True)
    (tmp_path / "kernels" / "own" / "kernel.json").write_text(json.dumps(spec))
    for name in ("JUPYTER_PATH", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    manager = KernelManager(kernel_name="own")
    manager.start_kernel()
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(timeout=120)

    def run(code):
        messages = []
        reply = client.execute_interactive(code, timeout=120, output_hook=messages.append)["content"]
        assert reply["status"] == "ok", "\n".join(reply["traceback"])
        return next((each["content"]["data"] for each in messages if each["msg_type"] == "execute_result"), None)

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_result_and_a_figure_show_themselves(run):
    assert "80.0%" in run("import evaldesk; result = evaldesk.evaluate(counts='40,10;25,125'); result")["text/html"]
    assert run("result.figure('roc')")["image/png"]


def test_a_window_is_painted_between_cells_and_a_second_one_can_be_waited_for(run, tmp_path):
    run("from pathlib import Path; from evaldesk.gui.files import preferences")
    run(f"preferences.own_folder = lambda: Path({str(tmp_path)!r})")
    run("import evaldesk; window = evaldesk.show(example='cats-dogs', threshold=0.6, block=False)" + WATCH)
    deadline = time.monotonic() + 60
    while run("watch.paints")["text/plain"] == "0":
        assert time.monotonic() < deadline, "the window is never painted"
        time.sleep(0.1)
    assert [run(f"{number}")["text/plain"] for number in range(100)] == list(map(str, range(100)))
    run(TYPE_AND_CLOSE)
    waited = "QTimer.singleShot(0, type_and_close); evaldesk.show(example='weather').result().threshold"
    assert run(waited)["text/plain"] == "0.25"
    assert run("window.isVisible(), window.result().threshold")["text/plain"] == "(True, 0.6)"
    assert run("window.close(); window.result().threshold")["text/plain"] == "0.6"
    assert run("again = evaldesk.show(counts='1,2;3,4', block=False); again.isVisible()")["text/plain"] == "True"
