# PyInstaller's description of the application, for Linux, Windows and macOS. packaging/bundle.py runs it.

import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)

import contents
import notices

from evaldesk.desktop.launcher.macos import info_plist
from evaldesk.resource_files import resource

found = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    pathex=[str(Path(SPECPATH).parent.parent)],
    datas=contents.resources(),
    hiddenimports=contents.HIDDEN_IMPORTS,
    excludes=contents.UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
)
files = contents.in_use(found.binaries + found.datas)
licenses = notices.gather([*found.pure, *files], Path(workpath, "licenses"))


def program(name, console):
    return EXE(
        PYZ(found.pure),
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(resource("icon.ico")) if sys.platform == "win32" else None,
        # Qt itself receives the files that the Finder opens.
        argv_emulation=False,
        upx=False,
    )


programs = [program("evaldesk", console=False)]
if sys.platform == "win32":  # where a program without a console cannot print
    programs.append(program("evaldesk-console", console=True))
folder = COLLECT(*programs, contents.stripped(files, Path(workpath, "stripped")), licenses, name="evaldesk", upx=False)

if sys.platform == "darwin":
    properties = info_plist()
    BUNDLE(
        folder,
        name="evaldesk.app",
        icon=str(resource("icon.png")),
        bundle_identifier=properties["CFBundleIdentifier"],
        info_plist=properties,
    )
