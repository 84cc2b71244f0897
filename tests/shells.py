"""Real shells, which say what words they make of a command."""

import base64
import ctypes
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ON_WINDOWS = sys.platform == "win32"
_ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def words_of(command):
    """Of a line that was quoted for this system, without starting a shell."""
    if ON_WINDOWS:
        return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', command)]
    return shlex.split(command)


def _cmd(script, folder):
    lines = script.splitlines()
    return "".join(subprocess.check_output(f'cmd /d /s /c "{line}"', cwd=folder, text=True) for line in lines)


def _batch_file(script, folder):
    (folder.parent / "run.bat").write_text(f"@echo off\n{script}\n", encoding="ascii")
    return subprocess.check_output(["cmd", "/d", "/v:on", "/c", folder.parent / "run.bat"], cwd=folder, text=True)


def _powershell(program, setting=""):
    def run(script, folder):
        encoded = base64.b64encode(f"{setting}\n{script}".encode("utf-16-le")).decode()
        offline = os.environ | {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        command = [program, "-NoProfile", "-NonInteractive", "-EncodedCommand", encoded]
        return subprocess.check_output(command, cwd=folder, env=offline, stdin=subprocess.DEVNULL, text=True)

    return run


def _sh(script, folder):
    return subprocess.check_output(["sh", "-c", script], cwd=folder, text=True)


def _shell(run, name, is_there, reason):
    return pytest.param(run, id=name, marks=pytest.mark.skipif(not is_there, reason=reason))


ON_WINE = ON_WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
SH = _shell(_sh, "sh", not ON_WINDOWS, "needs a POSIX shell")
CMD = _shell(_cmd, "cmd", ON_WINDOWS, "needs cmd")
BATCH_FILE = _shell(_batch_file, "batch file", ON_WINDOWS, "needs cmd")
_LEGACY = "$PSNativeCommandArgumentPassing = 'Legacy'"
POWERSHELLS = [
    _shell(_powershell("powershell"), "Windows PowerShell", ON_WINDOWS and not ON_WINE, "needs Windows PowerShell"),
    _shell(_powershell("pwsh"), "PowerShell 7", shutil.which("pwsh"), "needs PowerShell 7"),
    _shell(_powershell("pwsh", _LEGACY), "PowerShell 7, as the older", shutil.which("pwsh"), "needs PowerShell 7"),
]


def received(shell, tmp_path, *commands):
    """Has a shell run commands, and gives the words that reach `evaldesk` in each. They must leave no file."""
    (tmp_path / "echo.py").write_text(_ECHO)
    folder = tmp_path / "empty"
    folder.mkdir()
    program = f"{Path(sys.executable).name} ../echo.py "
    script = "\n".join(re.sub("(?m)^evaldesk ", program, command, count=1) for command in commands)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        printed = shell(script, folder)
    assert not list(folder.iterdir())
    return [json.loads(line) for line in printed.splitlines()]
