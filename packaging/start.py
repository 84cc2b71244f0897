"""Sets evaldesk up in .venv and starts it. It needs nothing but Python.

python packaging/start.py [ARGUMENTS]           open the application
python packaging/start.py --test [ARGUMENTS]    run the tests
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

# This file keeps to syntax that an old Python can parse, so that it gets as far as saying this.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"evaldesk needs Python 3.11 or later, and this is {sys.version.split()[0]}. Run this with a newer one.")

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "packaging" / "pins.txt"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"

BAD_INPUT = 2
NEEDS_NO_WINDOW = ("report", "launcher")
ASK_PREFLIGHT = (
    "import json; from evaldesk.gui.preflight import obstacle; "
    "found = obstacle(); print(json.dumps(found and found.install))"
)


def say(text: str) -> None:
    """Standard output is left to the application, whose report may be piped."""
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, input=b"", capture_output=True).returncode == 0
    except OSError:
        return False


def make_environment() -> None:
    if succeeds(str(PYTHON), "-I", "-c", "import sys, pip; sys.exit(sys.version_info < (3, 11))"):
        return
    if not succeeds(sys.executable, "-c", "import venv, ensurepip"):
        sys.exit(
            "This Python lacks its venv module. On Debian or Ubuntu, this installs it:\n\n"
            f"    sudo apt-get install python3.{sys.version_info.minor}-venv"
        )
    say(f"Making {VENV} ...")
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)], stdout=sys.stderr):
        sys.exit(f"{VENV} could not be made. The reason is above.")


def install(testing: bool) -> None:
    """Does nothing while the pins, the dependencies and the place of the checkout are as they were last time."""
    state = hashlib.sha256(PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    wanted = {state, "test"} if testing else {state}
    if PYTHON.exists() and STAMP.exists() and wanted <= set(STAMP.read_text().split()):
        return
    make_environment()
    say("Installing the libraries. The first time, this takes a minute or two ...")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command = [*pip, "--constraint", str(PINS.relative_to(ROOT)), "--editable", ".[test]" if testing else "."]
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("The libraries could not be installed. The reason is above; run this again once it is put right.")
    STAMP.write_text(" ".join(sorted(wanted)))


def installed_system_libraries() -> bool:
    """Offers to run the command that the application has just named."""
    asked = subprocess.run([str(PYTHON), "-P", "-c", ASK_PREFLIGHT], capture_output=True)
    command = json.loads(asked.stdout) if asked.returncode == 0 else None
    if not command:
        return False
    # On a new machine apt has no list of packages yet.
    steps = [[*command[: command.index("install")], "update"], command] if "apt-get" in command else [command]
    say(f"\nRun `{' && '.join(map(shlex.join, steps))}` now? [y/N]")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        return False
    try:
        return all(subprocess.call(step) == 0 for step in steps)
    except OSError as error:
        say(f"It could not be run: {error}")
        return False


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["--test"]
    install(testing)
    if testing:
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    application = [str(PYTHON), "-P", "-m", "evaldesk", *arguments]
    status = subprocess.call(application)
    wanted_window = not arguments or arguments[0] not in NEEDS_NO_WINDOW
    on_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
    if status == BAD_INPUT and wanted_window and on_terminal and installed_system_libraries():
        return subprocess.call(application)
    return status


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
