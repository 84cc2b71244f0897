"""Evaluations to export, and readers for what is written."""

import csv
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.evaluations import TWO_LABELS, evaluated

HOSTILE = ["<=50K", "<b>x</b>", "=1+1", "@a", "$5_a$", "a|b"]


def diagonal(size, names=None):
    counts = np.eye(size, dtype=int) * 40 + np.eye(size, k=1, dtype=int) * 3 + np.eye(size, k=-2, dtype=int)
    return evaluated(counts=counts.tolist(), classes=names)


def write_scores(path, classes=("yes", "no"), seed=0):
    """Sixty rows, with two models, labels of their own, and groups with hostile names."""
    random = np.random.default_rng(seed)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["label", "score", "it's $other", "predicted", "site"])
        for index in range(60):
            positive = index % 3 == 0
            scores = (random.random(2) * 0.7 + 0.3 * positive).round(3)
            rows.writerow([classes[not positive], *scores, classes[int(scores[0] < 0.6)], HOSTILE[index // 10]])
    return path


def csv_rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def svg_texts(data):
    return [element.text for element in ElementTree.fromstring(data).iter("{http://www.w3.org/2000/svg}text")]


def _poppler(tool):
    """Found by pdffonts, since Git for Windows brings another pdftotext, which reads no pipe."""
    found = shutil.which("pdffonts")
    if not found:
        pytest.skip("reading a PDF needs Poppler")
    return Path(found).with_stem(tool)


def pdf_pages(data):
    """The text of each page. Poppler also complains of a font that is embedded wrongly."""
    assert data.startswith(b"%PDF") and data.rstrip().endswith(b"%%EOF")
    command = [_poppler("pdftotext"), "-layout", "-enc", "UTF-8", "-eol", "unix", "-", "-"]
    done = subprocess.run(command, input=data, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().split("\f")[:-1]


def pdf_font_types(data):
    _, rule, *fonts = subprocess.check_output([_poppler("pdffonts"), "-"], input=data).decode().splitlines()
    start = rule.index(" ") + 1
    assert fonts
    return {line[start : rule.index(" ", start)].strip() for line in fonts}


def having(figure, **options):
    """An evaluation that has this figure."""
    if figure == "difference":
        return evaluated(truth=list("abcabc"), predicted={"old": list("abcbca"), "new": list("abcaba")})
    if figure == "labels":
        return evaluated(**TWO_LABELS)
    return evaluated(example="breast-cancer", cost="fn=20,fp=1", **options)
