from types import SimpleNamespace

import psutil
import pytest

from evaldesk.errors import InputError
from evaldesk.load import limits


def test_this_computers_memory_is_known():
    limits.check_memory("small.csv", cells=10**7)
    with pytest.raises(InputError, match=r"“vast.csv” needs about 16,000,000.0 GB .* has [1-9][\d,]*\.\d GB"):
        limits.check_memory("vast.csv", cells=10**15)


def test_a_file_that_cannot_fit_is_refused(read, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=10))
    with pytest.raises(InputError, match="GB of memory"):
        read("label,score\n" + "1,0.9\n0,0.1\n" * 500_000)
