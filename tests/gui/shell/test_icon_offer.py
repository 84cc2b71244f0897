import json
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from evaldesk.desktop import launcher
from evaldesk.desktop.launcher import freedesktop
from evaldesk.gui import application
from evaldesk.gui.shell import icon_offer, window

OFFER = "Add evaldesk to the applications menu"
RELEASED_SETTINGS = {
    "language": "en",
    "theme": "dark",
    "tab": "decide",
    "folded": True,
    "recent": ["a.csv"],
    "answers": {"key": {"truth": "label"}},
    "last_work": {"source": "a.csv"},
}


@pytest.fixture(autouse=True)
def icon(tmp_path, monkeypatch):
    """Linux's launcher, which is only files, on every system."""
    for name in ("HOME", "USERPROFILE", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(launcher, "_LAUNCHER", freedesktop.LAUNCHER)
    monkeypatch.setattr(freedesktop, "_run_if_present", lambda *command: None)
    monkeypatch.setattr(window, "_ICON_OFFER_MILLISECONDS", 0)
    monkeypatch.setattr(icon_offer, "_LOOK_AGAIN_MILLISECONDS", 1)
    monkeypatch.setattr(application, "_wait_until_closed", lambda window: 0)
    return tmp_path / "applications/evaldesk.desktop"


def run(user):
    """Goes on as the command does, once its window is open."""
    application.run(user.window, None)
    user.settle()
    return user


def wait_for_offer(user):
    user.qtbot.waitUntil(lambda: OFFER in user.window.banner.text())


def test_the_offer_moves_nothing_and_a_click_adds_the_icon(start, icon):
    user = start()
    places, focus = user.places(), QApplication.focusWidget()
    wait_for_offer(run(user))
    assert (user.places(), QApplication.focusWidget()) == (places, focus)
    assert not icon.exists()
    user.click("Add the icon")
    assert "-m evaldesk" in icon.read_text(encoding="utf-8")
    assert "evaldesk is now in the applications menu." in user.says()
    assert (user.places(), user.window.banner.text()) == (places, "")


def test_it_is_offered_once_and_the_menu_item_stays(start, icon):
    user = run(start())
    wait_for_offer(user)
    user.press(user.window, Qt.Key.Key_Escape)
    assert user.window.banner.text() == ""
    again = run(start())
    assert again.window.banner.text() == "" and not icon.exists()
    action = again.window.findChild(QAction, "add_icon")
    menu = action.parent()
    menu.popup(again.window.pos())
    again.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    again.settle()
    assert icon.exists()


def test_it_is_not_offered_if_the_icon_is_there(start):
    launcher.install()
    assert run(start()).window.banner.text() == ""


def test_a_window_from_python_never_offers_it(start):
    assert start().window.banner.text() == ""


def test_it_waits_for_another_message_to_go(start, tmp_path):
    user = start()
    user.open(tmp_path / "absent.csv")
    run(user)
    assert "absent.csv" in user.window.banner.text() and not user.window.preferences.icon_offered
    user.click("Dismiss")
    wait_for_offer(user)


def test_it_takes_no_warnings_place(start):
    user = run(start(counts="0,10;0,990"))
    assert "Accuracy misleads" in user.says() and user.window.banner.text() == ""
    user.click("Dismiss")
    user.click("Dismiss")
    wait_for_offer(user)


def test_it_waits_for_the_end_of_a_drag(start):
    user = start()
    plot = user.find("histogram")
    user.mouse(plot, QEvent.Type.MouseButtonPress, user.spot(plot, user.threshold()))
    user.mouse(plot, QEvent.Type.MouseMove, user.spot(plot, 0.7))
    assert run(user).window.banner.text() == ""
    user.mouse(plot, QEvent.Type.MouseButtonRelease, user.spot(plot, 0.7))
    wait_for_offer(user)


def test_the_window_answers_while_the_icon_is_added(start, icon, monkeypatch):
    slow_tool = threading.Event()
    monkeypatch.setattr(freedesktop, "_run_if_present", lambda *command: slow_tool.wait(60))
    user = start()
    user.window.findChild(QAction, "add_icon").trigger()
    user.qtbot.waitUntil(icon.exists)
    assert user.window.desk.workers.writing
    slow_tool.set()
    user.settle()
    assert "evaldesk is now in" in user.says()


def test_a_failure_is_told(start, icon):
    icon.parent.touch()
    user = start()
    user.act("add_icon")
    assert "could not be added" in user.window.banner.text() and "is now in" not in user.says()


def test_the_packaged_macos_application_has_neither_item_nor_offer(start, monkeypatch):
    monkeypatch.setattr(window, "_IS_OWN_ICON", True)
    user = run(start())
    assert (user.window.findChild(QAction, "add_icon"), user.window.banner.text()) == (None, "")


def test_settings_from_before_the_offer_stay_whole(start):
    (start.folder / "settings.json").write_text(json.dumps(RELEASED_SETTINGS))
    wait_for_offer(run(start()))
    stored = json.loads((start.folder / "settings.json").read_text())
    assert stored.items() >= (RELEASED_SETTINGS | {"icon_offered": True}).items()


def test_the_window_starts_without_the_launcher(tmp_path):
    script = (
        "import sys, pathlib; from evaldesk.gui.files import preferences;"
        "preferences.own_folder = lambda: pathlib.Path(sys.argv[1]); from evaldesk.gui import application;"
        "window = application.open_on_example('en'); window.offer_icon_soon(); window.repaint();"
        "print([name for name in sys.modules if 'launcher' in name or 'icon_offer' in name]); window.close()"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "[]\n"
