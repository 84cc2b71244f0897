import configparser
import os
import plistlib
import shutil
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import MagicMock
from xml.etree import ElementTree

import pytest
from PIL import Image

from evaldesk.desktop import launcher
from evaldesk.desktop.launcher import freedesktop, macos, windows
from evaldesk.desktop.launcher.shell_link import write_shortcut
from evaldesk.errors import InputError
from evaldesk.resource_files import resource

posix_only = pytest.mark.skipif(os.name == "nt", reason="another system's launcher, with its paths and scripts")


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(launcher, "_LAUNCHER", freedesktop.LAUNCHER)
    monkeypatch.setattr(freedesktop, "_run_if_present", lambda *command: None)
    return tmp_path


def program(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def entry_of(path):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(path, encoding="utf-8")
    return parser["Desktop Entry"]


@posix_only
def test_menu_entry_icon_and_file_type_come_and_go(home):
    written = launcher.install()
    assert set(written) == {path for path in home.rglob("*") if path.is_file()}
    entry = entry_of(home / ".local/share/applications/evaldesk.desktop")
    assert entry["Exec"].endswith(" -m evaldesk %f")
    assert {"text/csv", "application/vnd.apache.parquet", "application/x-evaldesk"} < set(entry["MimeType"].split(";"))
    assert "混同行列" in entry["Comment[ja]"]
    assert Path(entry["Icon"]) in written
    types = ElementTree.parse(home / ".local/share/mime/packages/evaldesk.xml")
    assert types.find("*[@type='application/x-evaldesk']/{*}glob").get("pattern") == "*.evaldesk"
    assert launcher.install() == written == launcher.remove()
    assert not [path for path in home.rglob("*") if path.is_file()]
    assert launcher.remove() == []


@pytest.mark.parametrize(("setting", "copies"), [("$HOME/デスクトップ", ["デスクトップ"]), ("$HOME/", [])])
def test_the_desktop_is_found_by_the_users_setting(home, setting, copies):
    for folder in ("デスクトップ", "Desktop", ".config"):
        (home / folder).mkdir()
    (home / ".config/user-dirs.dirs").write_text(f'XDG_DESKTOP_DIR="{setting}"\n', encoding="utf-8")
    on_desktop = [path for path in launcher.install() if ".local" not in path.parts]
    assert on_desktop == [home / folder / "evaldesk.desktop" for folder in copies]
    assert all(os.access(path, os.X_OK) for path in on_desktop)


@pytest.mark.skipif(not shutil.which("gio") or sys.platform != "linux", reason="needs gio on Linux")
@pytest.mark.parametrize("folder", ["plain", "my 'own' \"files\"", "$cost `x` a\\b", "100%f"])
def test_the_desktop_starts_it_from_an_awkward_folder(home, monkeypatch, folder):
    monkeypatch.setattr(sys, "executable", program(home / folder / "python", 'printf "%s\\n" "$0" "$@"'))
    opened = home / "my scores.csv"
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    printed = subprocess.check_output(["gio", "launch", launcher.install()[0], opened], text=True, env=environment)
    assert printed.splitlines() == [sys.executable, "-P", "-m", "evaldesk", str(opened)]


@posix_only
def test_a_frozen_build_starts_itself(home, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "/opt/evaldesk/evaldesk")
    assert entry_of(launcher.install()[0])["Exec"] == "/opt/evaldesk/evaldesk %f"


def test_a_place_that_cannot_be_written_is_named(home):
    (home / ".local").touch()
    with pytest.raises(InputError, match=r"\.local"):
        launcher.install()


@posix_only
def test_macos_gets_an_application(home, monkeypatch):
    monkeypatch.setattr(launcher, "_LAUNCHER", macos.LAUNCHER)
    monkeypatch.setattr(sys, "executable", program(home / "it's here" / "python", 'echo "$@"'))
    (bundle,) = launcher.install()
    info = plistlib.loads((bundle / "Contents/Info.plist").read_bytes())
    started = subprocess.check_output([bundle / "Contents/MacOS" / info["CFBundleExecutable"], "a.csv"], text=True)
    assert started == "-P -m evaldesk a.csv\n"
    with Image.open(bundle / "Contents/Resources" / info["CFBundleIconFile"]) as icon:
        assert icon.size == (256, 256)
    assert not launcher.is_missing()
    assert launcher.remove() == [bundle]
    assert launcher.is_missing()
    assert not bundle.exists()


def test_the_packaged_macos_application_does_not_replace_or_remove_itself(home, monkeypatch):
    monkeypatch.setattr(launcher, "_LAUNCHER", macos.LAUNCHER)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    itself = home / "Applications/evaldesk.app/Contents/MacOS/evaldesk"
    itself.parent.mkdir(parents=True)
    itself.write_text("the application")
    assert launcher.install() == launcher.remove() == []
    assert itself.read_text() == "the application"


def test_windows_gets_file_types_and_a_shortcut_without_a_console(home, monkeypatch):
    others = {(r"Software\Classes\.csv\OpenWithProgids", "Excel.CSV"): ""}
    values = dict(others)
    registry = MagicMock(
        CreateKey=lambda _, key: nullcontext(key),
        OpenKey=lambda _, key, access: nullcontext(key),
        SetValueEx=lambda key, name, _, kind, value: values.update({(key, name): value}),
        DeleteValue=lambda key, name: values.pop((key, name)),
    )
    monkeypatch.setitem(sys.modules, "winreg", registry)
    monkeypatch.setattr(launcher, "_LAUNCHER", windows.LAUNCHER)
    shortcut = {}
    monkeypatch.setattr(windows, "write_shortcut", lambda path, **values: (path.touch(), shortcut.update(values)))
    (home / "bin").mkdir()
    monkeypatch.setattr(sys, "executable", str(home / "bin/python.exe"))
    (home / "bin/pythonw.exe").touch()
    (link,) = launcher.install()
    assert link.parts[-3:] == ("Start Menu", "Programs", "evaldesk.lnk")
    assert (shortcut["program"], shortcut["arguments"]) == (str(home / "bin/pythonw.exe"), "-P -m evaldesk")
    kind = values[r"Software\Classes\.evaldesk", ""]
    assert values[rf"Software\Classes\{kind}\shell\open\command", ""].endswith('pythonw.exe -P -m evaldesk "%1"')
    assert (r"Software\Classes\.csv\OpenWithProgids", kind) in values
    assert not launcher.is_missing()
    assert launcher.remove() == [link]
    assert launcher.is_missing()
    assert values == others
    assert all("evaldesk" in call.args[1] for call in registry.DeleteKey.call_args_list)


@pytest.mark.skipif(os.name != "nt", reason="needs the shell of Windows")
def test_a_real_shortcut_starts_its_program_with_japanese_arguments(tmp_path):
    folder = tmp_path / "山田 & co"
    folder.mkdir()
    script = "import os, sys; open('part', 'w').write(ascii(sys.argv[1:])); os.rename('part', 'ran')"
    arguments = subprocess.list2cmdline(["-c", script, "猫 ≥"])
    link = folder / "起動.lnk"
    write_shortcut(
        link, program=sys.executable, arguments=arguments, folder=folder, icon=resource("icon.ico"), comment=""
    )
    os.startfile(link)
    deadline = time.monotonic() + 60
    while not (folder / "ran").exists():
        assert time.monotonic() < deadline, "the program never ran"
        time.sleep(0.1)
    assert (folder / "ran").read_text() == ascii(["猫 ≥"])


@pytest.mark.skipif(os.name != "nt", reason="needs the shell of Windows")
def test_a_shortcut_that_cannot_be_written_is_an_error(tmp_path):
    with pytest.raises(OSError):
        write_shortcut(tmp_path, program=sys.executable, arguments="", folder=tmp_path, icon=tmp_path, comment="")
