import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from evaldesk.desktop import libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="system libraries are Linux's trouble")


def test_a_library_is_judged_by_loading_it():
    assert libraries.loads("libm.so.6")
    assert not libraries.loads("libevaldesk-absent.so.1")


@pytest.mark.skipif(not shutil.which("readelf"), reason="readelf is not installed")
@pytest.mark.parametrize("platform", ["xcb", "wayland"])
def test_the_list_of_libraries_is_what_the_installed_qt_links_to(platform):
    qt = Path(find_spec("PySide6").origin).parent / "Qt"
    waiting = [qt / f"plugins/platforms/libq{platform}.so", qt / "lib/libQt6Widgets.so.6"]
    linked = set()
    while waiting:
        dynamic = subprocess.check_output(["readelf", "-d", waiting.pop()], text=True)
        names = set(re.findall(r"\(NEEDED\).*\[(.+)\]", dynamic)) - linked
        linked |= names
        waiting += [qt / "lib" / name for name in names if (qt / "lib" / name).exists()]
    runtime = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.")
    from_system = {name for name in linked if not (qt / "lib" / name).exists() and not runtime.match(name)}
    assert from_system == {*libraries._ALWAYS, *libraries._BY_PLATFORM[platform]}
