"""The launcher on macOS: a small application in ~/Applications."""

import os
import plistlib
import shlex
import shutil
import struct
from pathlib import Path

from evaldesk.desktop.launcher.common import TABLE_SUFFIXES, Launcher, is_frozen, start_command, write_file
from evaldesk.messages import LANGUAGES, msg
from evaldesk.resource_files import resource
from evaldesk.version import __version__


def info_plist() -> dict[str, object]:
    """The properties of the launcher, and of the packaged application."""
    return {
        "CFBundleName": "evaldesk",
        "CFBundleIdentifier": "local.evaldesk",
        "CFBundleExecutable": "evaldesk",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": __version__,
        "CFBundleLocalizations": list(LANGUAGES),  # or the system's own dialogs and menus stay in English
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            {"CFBundleTypeExtensions": ["evaldesk"], "CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner"},
            {
                "CFBundleTypeExtensions": list(TABLE_SUFFIXES),
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",
            },
        ],
    }


def _install() -> list[Path]:
    if is_frozen():  # the packaged application is its own launcher, and may stand in this very place
        return []
    contents = _application() / "Contents"
    script = f'#!/bin/sh\nexec {shlex.join(start_command())} "$@"\n'
    write_file(contents / "Info.plist", plistlib.dumps({**info_plist(), "CFBundleIconFile": "evaldesk.icns"}))
    write_file(contents / "MacOS/evaldesk", os.fsencode(script), executable=True)
    write_file(contents / "Resources/evaldesk.icns", _icon())
    return [_application()]


def _remove() -> list[Path]:
    if is_frozen() or not _application().exists():
        return []
    shutil.rmtree(_application())
    return [_application()]


def _application() -> Path:
    return Path.home() / "Applications/evaldesk.app"


def _icon() -> bytes:
    """An ICNS file with one image, of the type `ic08`: a PNG of 256 pixels."""
    return _icns_block(b"icns", _icns_block(b"ic08", resource("icon.png").read_bytes()))


def _icns_block(tag: bytes, content: bytes) -> bytes:
    header = struct.Struct(">4sI")  # the tag, and the length with the header's own
    return header.pack(tag, header.size + len(content)) + content


LAUNCHER = Launcher(_install, _remove, _application, msg("your home’s Applications folder"))
