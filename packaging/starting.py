"""What start.py does: it makes .venv, installs the libraries, and runs the application or the tests."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "packaging" / "pins.txt"
VENV = ROOT / ".venv"

BAD_INPUT = 2
NEEDS_NO_WINDOW = ("report", "launcher")
ASK_FOR_OBSTACLE = (
    "import json; from evaldesk.desktop.display import obstacle; "
    "found = obstacle(); print(json.dumps(found and [str(found.message), found.install]))"
)


def say(text: str) -> None:
    """Standard output is left to the application, whose report may be piped."""
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, input=b"", capture_output=True).returncode == 0
    except OSError:
        return False


def python_in(environment: Path) -> str:
    return str(environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def make_environment(folder: Path) -> None:
    """One that another Python made is made anew, since the pins may have no wheels for that."""
    is_this_python = f"import sys, pip; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    if succeeds(python_in(folder), "-I", "-c", is_this_python):
        return
    if not succeeds(sys.executable, "-c", "import venv, ensurepip"):
        sys.exit(
            "This Python lacks its venv module. On Debian or Ubuntu, this installs it:\n\n"
            f"    sudo apt-get install python3.{sys.version_info.minor}-venv"
        )
    say(f"Making {folder} ...")
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(folder)], stdout=sys.stderr):
        sys.exit(f"{folder} could not be made. The reason is above.")


def lacks_avx2(description: Path = Path("/proc/cpuinfo")) -> bool:
    """Only Linux tells. A processor that is no x86 has no sse2 either."""
    features = description.read_text().split() if description.exists() else []
    return "sse2" in features and "avx2" not in features


def install(environment: Path, extras: list[str]) -> str:
    """Returns its Python. It is quick while the pins, the dependencies and the checkout's place stay the same."""
    python = python_in(environment)
    stamp = environment / "installed.txt"
    state = hashlib.sha256(PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if Path(python).exists() and stamp.exists() and {state, *extras} <= set(stamp.read_text().split()):
        return python
    make_environment(environment)
    say("Installing the libraries. The first time, this takes a minute or two ...")
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    project = f".[{','.join(extras)}]" if extras else "."
    command = [*pip, "--constraint", str(PINS.relative_to(ROOT)), "--editable", project]
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("The libraries could not be installed. The reason is above; run this again once it is put right.")
    # On Windows, Python 3.11 misreads this file if the checkout's path is not ASCII, as under a Japanese user's name.
    for pointer in environment.glob("Lib/site-packages/*evaldesk.pth"):
        pointer.write_text(os.path.relpath(ROOT, pointer.parent))
    stamp.write_text(" ".join([state, *extras]))
    return python


def obstacle(python: str, **variables: str) -> tuple[str, list[str] | None]:
    """What keeps Qt from starting, or nothing, and the command that removes it, if there is one."""
    asked = subprocess.run([python, "-P", "-c", ASK_FOR_OBSTACLE], capture_output=True, env={**os.environ, **variables})
    if asked.returncode:
        return "", None
    message, command = json.loads(asked.stdout) or ("", None)
    return message, command


def offered_and_ran(command: list[str] | None) -> bool:
    if not command or not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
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


def run_tests(python: str, arguments: list[str]) -> int:
    message, command = obstacle(python, QT_QPA_PLATFORM="offscreen")
    if message:
        say(f"The tests open the window off screen. {message}")
        if not offered_and_ran(command):
            return BAD_INPUT
    return subprocess.call([python, "-m", "pytest", *arguments], cwd=ROOT)


def run_application(python: str, arguments: list[str]) -> int:
    application = [python, "-P", "-m", "evaldesk", *arguments]
    status = subprocess.call(application)
    wanted_window = not arguments or arguments[0] not in NEEDS_NO_WINDOW
    if status == BAD_INPUT and wanted_window and offered_and_ran(obstacle(python)[1]):
        return subprocess.call(application)
    return status


def main(arguments: list[str]) -> int:
    extras = ["old-cpu"] if lacks_avx2() else []
    if arguments[:1] == ["--test"]:
        return run_tests(install(VENV, [*extras, "test"]), arguments[1:])
    return run_application(install(VENV, extras), arguments)
