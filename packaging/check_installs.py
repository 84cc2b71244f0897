"""Installs the last commit in fresh environments outside the checkout, and uses each installation. Run it by hand.

python packaging/check_installs.py [--python PYTHON] [wheel] [git] [oldest]

wheel, git: pip takes the newest libraries, and tests/packaging/test_bundle.py uses the result.
oldest: the lower bounds of pyproject.toml, under the whole test suite as well.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from starting import ROOT, python_in

WAYS = ("wheel", "git", "oldest")
PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")


def lower_bounds() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [re.sub(r">=([\d.]+).*", r"==\1", requirement) for requirement in project["dependencies"]]


def check(way: str, base_python: str, folder: Path) -> None:
    environment = folder / "environment"
    clone = folder / "clone"
    python = python_in(environment)
    subprocess.run([base_python, "-m", "venv", environment], check=True)
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    wanted = [f"git+{ROOT.as_uri()}"]
    if way == "wheel":
        subprocess.run([python, *PIP, "wheel", "--no-deps", "--wheel-dir", folder, clone], check=True)
        wanted = [str(wheel) for wheel in folder.glob("*.whl")]
    elif way == "oldest":
        wanted = [f"{clone}[test]", *lower_bounds()]
    subprocess.run([python, *PIP, "install", *wanted], cwd=folder, check=True)
    subprocess.run([python, "-m", "pip", "freeze"], check=True)
    # Otherwise the tests run from the checkout's environment, so that their libraries cannot hide a missing one.
    tests = [sys.executable, str(ROOT / "packaging" / "start.py"), "--test", "tests/packaging/test_bundle.py"]
    if way == "oldest":
        tests = [python, "-m", "pytest"]
    program = Path(python).with_stem("evaldesk")
    subprocess.run([*tests, "--quiet"], cwd=clone, env={**os.environ, "EVALDESK_PROGRAM": str(program)}, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", default=sys.executable, help="the Python to install for")
    parser.add_argument("ways", nargs="*", metavar="WAY", help="all three by default")
    options = parser.parse_args()
    if unknown := set(options.ways) - set(WAYS):
        parser.error(f"{min(unknown)} is not one of {', '.join(WAYS)}")
    status = 0
    for way in options.ways or WAYS:
        with tempfile.TemporaryDirectory() as folder:
            try:
                check(way, options.python, Path(folder))
                print(f"{way}: passed", flush=True)
            except subprocess.CalledProcessError as error:
                print(f"{way}: FAILED. {error}", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
