"""A file that another program holds open."""

import errno
import os
from contextlib import contextmanager
from pathlib import Path

import pytest


@contextmanager
def held_open(path):
    """As Excel holds one. On Windows that is real; elsewhere its refusals are imitated."""
    with path.open("rb+"), pytest.MonkeyPatch.context() as patch:
        if os.name != "nt":
            patch.setattr(Path, "rename", _refusing(Path.rename, path, winerror=32))
            patch.setattr(Path, "replace", _refusing(Path.replace, path, winerror=5))
        yield


def _refusing(move, held, winerror):
    def refuse(source, target):
        if Path(target) != held:
            return move(source, target)
        error = PermissionError(errno.EACCES, "Access is denied")
        error.winerror = winerror
        raise error

    return refuse
