"""Builds the application that needs no Python, for the system that this runs on, and leaves its archive in dist/.

python packaging/bundle.py
"""

import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import start  # noqa: F401  It turns away a Python for which the pins have no wheels.
from starting import ROOT, install

BUILD = ROOT / "build"
DIST = ROOT / "dist"
FROZEN = ROOT / "packaging" / "frozen"


def freeze() -> Path:
    # An environment of its own keeps whatever else is installed out of the bundle.
    python = install(BUILD / "environment", ["bundle"])
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={BUILD}"]
    if subprocess.call([python, "-m", "PyInstaller", *options, str(FROZEN / "evaldesk.spec")]):
        sys.exit("The bundle could not be built. The reason is above.")
    return DIST / ("evaldesk.app" if sys.platform == "darwin" else "evaldesk")


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def pack(folder: Path) -> Path:
    version = runpy.run_path(str(ROOT / "evaldesk" / "version.py"))["__version__"]
    system = {"Darwin": "macos"}.get(platform.system(), platform.system())
    stem = DIST / f"evaldesk-{version}-{system}-{platform.machine()}".lower()
    if system == "Windows":
        return Path(shutil.make_archive(str(stem), "zip", DIST, folder.name))
    if system == "macos":  # ditto keeps the links and the signature
        subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, f"{stem}.zip"], check=True)
        return Path(f"{stem}.zip")
    shutil.copy(FROZEN / "install.sh", folder)
    with tarfile.open(f"{stem}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(folder, folder.name, filter=without_owner)
    return Path(f"{stem}.tar.gz")


def main() -> None:
    folder = freeze()
    for path in (pack(folder), folder):
        size = sum(each.lstat().st_size for each in (path, *path.rglob("*")) if not each.is_dir())
        print(f"{path.relative_to(ROOT)}: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
