"""What could hang or crash the window."""

import gc
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMenu

from evaldesk.present.catalog import FIGURES
from evaldesk.workspace import edits


def test_no_allocation_starts_a_collection_while_panes_are_built(user):
    collections = []
    gc.callbacks.append(note := lambda *_: collections.append(1))
    try:
        user.window.set_theme("dark")
    finally:
        gc.callbacks.remove(note)
    assert not collections


def test_garbage_is_still_collected_and_on_the_ui_thread(user):
    class Cycle:
        def __init__(self):
            self.itself = self

    threads = []

    def litter():
        for _ in range(5000):
            weakref.finalize(Cycle(), lambda: threads.append(threading.current_thread()))

    worker = threading.Thread(target=litter)
    worker.start()
    worker.join()
    user.qtbot.waitUntil(lambda: bool(threads))
    assert set(threads) == {threading.main_thread()}


def test_the_host_gets_its_collector_back_with_the_last_window(start):
    first, second = start(), start()
    first.window.close()
    assert not gc.isenabled()
    second.window.close()
    assert gc.isenabled()


@pytest.mark.parametrize("words", [[], ["--example", "weather"]])
def test_the_application_itself_runs_without_automatic_collection(words, tmp_path):
    script = (
        "import gc, pathlib, sys\n"
        "from evaldesk import cli\n"
        "from evaldesk.gui import application\n"
        "from evaldesk.gui.files import preferences\n"
        "preferences.own_folder = pathlib.Path.cwd\n"
        "application._wait_until_closed = lambda window: print(gc.isenabled()) or window.close()\n"
        "cli.main(sys.argv[1:])\n"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *words], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stdout) == (0, "False\n"), done.stderr


def test_a_plot_leaves_no_menu_for_the_collector_to_destroy(user):
    user.window.set_theme("dark")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [each for each in QApplication.allWidgets() if isinstance(each, QMenu) and each.parent() is None]


def test_a_test_that_hangs_prints_its_stack_and_ends_the_run(pytestconfig, tmp_path):
    assert float(pytestconfig.getini("faulthandler_timeout")) > 0
    (tmp_path / "test_hang.py").write_text("import time\n\ndef test_for_ever():\n    time.sleep(100)\n")
    command = ["-m", "pytest", "-c", pytestconfig.inipath, "-o", "faulthandler_timeout=0.5", tmp_path / "test_hang.py"]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, timeout=60)
    assert done.returncode and "in test_for_ever" in done.stderr


@pytest.mark.parametrize(
    "scores",
    [(5e-324, 0), (5e-324, -5e-324), (1e-310, 0), (1e-140, 0), (np.nextafter(0.1, 1), 0.1), (1e16 + 2, 1e16)],
    ids=str,
)
def test_scores_that_floats_can_hardly_tell_apart_are_drawn_and_judged(start, scores):
    user = start(truth=[1, 0] * 3, score=scores * 3, cost="fn=2", pick="f1")
    assert user.matrix() == [[3, 0], [0, 3]]
    for name in (name for name, figure in FIGURES.items() if figure.among_curves):
        user.window.desk.apply(edits.change_view, curves=(name,))
        user.settle()
        user.window.grab()
    low, high = user.find("histogram").figure.x.range
    user.drag(low + (high - low) / 4, high - (high - low) / 4)
    assert sum(map(sum, user.matrix())) == 6


def test_a_zoom_too_narrow_to_draw_is_widened(start):
    figure = start(zoom="0,5e-324").find("histogram").figure
    assert figure.x.range[1] - figure.x.range[0] > 0.1
