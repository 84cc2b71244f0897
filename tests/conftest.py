import os
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from evaldesk import cli, messages

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # where Qt off screen does not ask the system for its fonts
    os.environ["QT_QPA_FONTDIR"] = str(Path(find_spec("matplotlib").origin).parent / "mpl-data/fonts/ttf")


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """No test sees the user's settings or language, or another test's."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
    monkeypatch.setenv("LANGUAGE", "en")
    yield
    messages.set_language("en")


@pytest.fixture
def run(capsys):
    def run(*words):
        status = cli.main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def workbook(tmp_path):
    """Writes a workbook with a sheet for each keyword, from a dict of columns."""

    def write(**sheets):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            for name, columns in sheets.items():
                pl.DataFrame(columns).write_excel(book, worksheet=name)
        return tmp_path / "book.xlsx"

    return write


@pytest.fixture
def payments(tmp_path):
    """Simulated: 600 rows with two models, and a site at which the first model misses far more."""
    generator = np.random.default_rng(1)
    truth = generator.random(600) < 0.3
    site = generator.choice(["north", "south", "<=50K"], 600)
    old = np.clip(0.35 + 0.3 * truth * (site != "south") + generator.normal(0, 0.15, 600), 0.01, 0.99).round(2)
    new = np.clip(0.3 + 0.4 * truth + generator.normal(0, 0.13, 600), 0.01, 0.99).round(2)
    path = tmp_path / "payments.csv"
    rows = (
        f"{number},{int(t)},{a},{b},{s}"
        for number, (t, a, b, s) in enumerate(zip(truth, old, new, site, strict=True), 1)
    )
    path.write_text("\n".join(["id,label,score,challenger,site", *rows]) + "\n")
    return Payments(path, truth, old, new, site)


class Payments:
    def __init__(self, path, truth, old, new, site):
        self.path, self.truth, self.old, self.new, self.site = path, truth, old, new, site

    def matrix(self, threshold, keep=True, scores=None):
        flagged = (self.old if scores is None else scores) >= threshold
        return [
            [int((actual & said & keep).sum()) for said in (flagged, ~flagged)] for actual in (self.truth, ~self.truth)
        ]


@pytest.fixture
def markers(tmp_path):
    """Simulated: two biomarkers on scales that do not meet, and a third that is much like the first."""
    generator = np.random.default_rng(2)
    ill = (generator.random(120) < 0.4).astype(int)
    protein, retest = (np.clip(generator.lognormal(-1.6 + ill, 0.8), 0.05, 1.2).round(2) for _ in range(2))
    enzyme = (3 + generator.lognormal(2.2 + 0.3 * ill, 0.6)).round(2)
    rows = (",".join(map(str, row)) for row in zip(ill, protein, enzyme, retest, strict=True))
    (tmp_path / "markers.csv").write_text("\n".join(["ill,protein,enzyme,retest", *rows]) + "\n")
    return SimpleNamespace(path=tmp_path / "markers.csv", ill=ill, protein=protein, enzyme=enzyme)
