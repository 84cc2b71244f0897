"""Gathers the licences of everything that the bundle carries. A part whose licence cannot be found stops the build."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from contents import Entry

_TEXTS = Path(__file__).parent / "licenses"
# These wheels name their licence but do not hold it.
_SUPPLIED = dict.fromkeys(("pyside6_essentials", "shiboken6"), ("LGPL-3.0.txt", "GPL-3.0.txt"))
_LICENSE_FILE = re.compile(r"licen[cs]e|copying|notice|authors|sboms/.*(cyclonedx|cdx)\.json", re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    name: str
    version: str
    texts: dict[str, Path]  # by the name that each gets


def gather(entries: list[Entry], folder: Path) -> list[Entry]:
    sources = {Path(source).resolve() for _, source, kind in entries if source and kind != "SYMLINK"}
    parts = [_python(), *_distributions(sources), *_system_packages(entries)]
    shutil.rmtree(folder, ignore_errors=True)
    for part in parts:
        if not part.texts:
            sys.exit(f"No licence was found for {part.name}. Add it to {_TEXTS}.")
        for name, text in part.texts.items():
            (folder / part.name / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, folder / part.name / name)
    shutil.copy(_TEXTS / "ICU.txt", folder)
    listed = "".join(f"  {part.name} {part.version}\n" for part in sorted(parts, key=lambda part: part.name.lower()))
    preface = (_TEXTS / "NOTICES.txt").read_text(encoding="utf-8")
    (folder / "NOTICES.txt").write_text(preface + listed, encoding="utf-8")
    files = (path for path in folder.rglob("*") if path.is_file())
    return [(str("licenses" / path.relative_to(folder)), str(path), "DATA") for path in files]


def _python() -> Part:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = {text.name: text for place in places for text in place.glob("LICENSE.txt")}
    return Part("Python", platform.python_version(), texts)


def _distributions(sources: set[Path]) -> Iterator[Part]:
    for distribution in metadata.distributions():
        name = distribution.name.lower()
        files = {file.as_posix(): Path(file.locate()).resolve() for file in distribution.files or ()}
        # PyInstaller's part is the program that starts Python.
        if name != "evaldesk" and (name == "pyinstaller" or not sources.isdisjoint(files.values())):
            texts = {
                file.partition("/")[2].removeprefix("licenses/"): path
                for file, path in files.items()
                if _LICENSE_FILE.search(file) and path.suffix not in (".py", ".pyc", ".pyi")
            }
            texts |= {text: _TEXTS / text for text in _SUPPLIED.get(name.replace("-", "_"), ())}
            yield Part(distribution.name, distribution.version, texts)


def _system_packages(entries: list[Entry]) -> Iterator[Part]:
    """On Windows and macOS, the libraries that are carried come with Python, whose licence covers them."""
    if sys.platform != "linux":
        return
    libraries = [Path(source) for name, source, kind in entries if kind == "BINARY" and "/" not in name]
    for package in {_owner(library) for library in libraries if not library.name.startswith("libpython")}:
        own = Path("/usr/share/doc", package.partition(":")[0], "copyright")
        cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", own.read_text(encoding="utf-8", errors="replace"))
        version = subprocess.check_output(["dpkg-query", "--show", "--showformat=${Version}", package], text=True)
        yield Part(own.parent.name, version, {path.name: path for path in (own, *map(Path, cited)) if path.is_file()})


def _owner(library: Path) -> str:
    # By a pattern, since /lib and /usr/lib are one folder and a package knows its files by either name.
    pattern = "*/" + "/".join(library.resolve().parts[-2:])
    try:
        return subprocess.check_output(["dpkg-query", "--search", pattern], text=True).partition(": ")[0]
    except (OSError, subprocess.CalledProcessError):
        sys.exit(f"The licence of {library} is unknown. Build on Debian or Ubuntu, with a Python that is not conda's.")
