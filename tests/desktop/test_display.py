import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from evaldesk.desktop import display as preflight

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="displays and system libraries are Linux's trouble")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def compositor(monkeypatch):
    # Not tmp_path, which can be longer than a socket's path may be.
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/wayland-7")
        server.listen()
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-7")
        yield server


@pytest.fixture
def x_server(monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield server
        server.terminate()


def without(monkeypatch, *libraries, release=None, user=1000):
    monkeypatch.setattr(preflight, "_loads", lambda name: name not in libraries)
    monkeypatch.setattr(preflight.platform, "freedesktop_os_release", lambda: release or {"ID": "debian"})
    monkeypatch.setattr(os, "geteuid", lambda: user)


@pytest.mark.parametrize("platform", ["", "xcb"])
def test_no_display_comes_before_missing_libraries(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    without(monkeypatch, "libEGL.so.1")
    found = preflight.obstacle()
    assert (found.no_display, found.install) == (True, None)
    assert "no display" in str(found.message)


@pytest.mark.parametrize("platform", ["offscreen", "Offscreen:fontengine=freetype", "xcb;offscreen"])
def test_off_screen_needs_no_display_and_no_x_libraries(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    without(monkeypatch, "libxcb-cursor.so.0")
    assert preflight.obstacle() is None


def test_a_platform_that_qt_lacks_is_named(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "hologram")
    found = preflight.obstacle()
    assert found.no_display
    assert "hologram" in str(found.message)
    assert preflight._starts_in_a_child("offscreen")


def test_wayland_display_alive_then_dead(monkeypatch, compositor):
    without(monkeypatch, "libxcb-cursor.so.0")
    assert preflight.obstacle() is None
    compositor.close()
    found = preflight.obstacle()
    assert found.no_display
    assert "WAYLAND_DISPLAY=wayland-7" in str(found.message)


def test_x_display_serves_when_wayland_is_dead_until_it_dies_too(monkeypatch, compositor, x_server):
    without(monkeypatch)
    compositor.close()
    assert preflight.obstacle() is None
    x_server.terminate()
    x_server.wait()
    monkeypatch.delenv("WAYLAND_DISPLAY")
    monkeypatch.setenv("DISPLAY", "unix/" + os.environ["DISPLAY"])  # so that xcb does not go on to try TCP
    found = preflight.obstacle()
    assert found.no_display
    assert f"DISPLAY={os.environ['DISPLAY']}" in str(found.message)


def test_every_missing_library_is_named_at_once(monkeypatch):
    monkeypatch.setenv("DISPLAY", "never-dialled:0")
    missing = ("libEGL.so.1", "libxcb.so.1", "libxcb-cursor.so.0")
    without(monkeypatch, *missing, release={"ID": "linuxmint", "ID_LIKE": "ubuntu"})
    found = preflight.obstacle()
    assert not found.no_display
    assert found.install == ("sudo", "apt-get", "install", "-y", "libegl1", "libxcb1", "libxcb-cursor0")
    assert all(text in str(found.message) for text in (*missing, " ".join(found.install)))


@pytest.mark.parametrize(
    ("release", "command"),
    [
        ({"ID": "rocky", "ID_LIKE": "rhel fedora"}, "dnf install -y libEGL.so.1()(64bit) libGL.so.1()(64bit)"),
        ({"ID": "opensuse-leap", "ID_LIKE": "suse"}, "zypper install -y libEGL.so.1()(64bit) libGL.so.1()(64bit)"),
        ({"ID": "arch"}, "pacman -S --needed libglvnd"),
        ({"ID": "nixos"}, None),
    ],
)
def test_root_gets_its_distributions_command_without_sudo(monkeypatch, release, command):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    without(monkeypatch, "libEGL.so.1", "libGL.so.1", release=release, user=0)
    found = preflight.obstacle()
    assert found.install == (command and tuple(command.split()))
    assert "libEGL.so.1, libGL.so.1" in str(found.message)


def test_the_bundle_does_not_ask_for_what_it_carries(monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", "never-dialled:0")
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    (tmp_path / "libxcb-cursor.so.0").touch()
    without(monkeypatch, "libxcb.so.1", "libxcb-cursor.so.0")
    assert preflight.obstacle().install == ("sudo", "apt-get", "install", "-y", "libxcb1")


def test_a_library_is_judged_by_loading_it():
    assert preflight._loads("libm.so.6")
    assert not preflight._loads("libevaldesk-absent.so.1")


@pytest.mark.skipif(not shutil.which("readelf"), reason="readelf is not installed")
@pytest.mark.parametrize("platform", ["xcb", "wayland"])
def test_the_list_of_libraries_is_what_the_installed_qt_links_to(platform):
    qt = Path(find_spec("PySide6").origin).parent / "Qt"
    waiting, linked = [qt / f"plugins/platforms/libq{platform}.so", qt / "lib/libQt6Widgets.so.6"], set()
    while waiting:
        dynamic = subprocess.check_output(["readelf", "-d", waiting.pop()], text=True)
        names = set(re.findall(r"\(NEEDED\).*\[(.+)\]", dynamic)) - linked
        linked |= names
        waiting += [qt / "lib" / name for name in names if (qt / "lib" / name).exists()]
    runtime = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.")
    from_system = {name for name in linked if not (qt / "lib" / name).exists() and not runtime.match(name)}
    assert from_system == {*preflight._ALWAYS, *preflight._BY_PLATFORM[platform]}


def test_qt_is_not_imported(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    script = "import sys; from evaldesk.desktop import launcher, display; display.obstacle(); print(*sys.modules)"
    assert "PySide6" not in subprocess.check_output([sys.executable, "-c", script], text=True)
