"""Makes the pictures in docs/images from the real window, off screen.

Run from the project's root: .venv/bin/python packaging/screenshots.py
"""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

FOLDER = Path(__file__).parent.parent / "docs" / "images"

RARE = {"simulate": "prevalence=0.05,cases=40000,separation=2.6", "threshold": 0.62}
DECISION = {"example": "breast-cancer", "cost": "fn=20,fp=1", "pick": "cost", "histogram": "logit"}
POLICY = {"example": "payments", "cost": "fn=amount,fp=0.3*amount,review=1", "per_day": "date"}
CHEAPEST_BAND = {"pick": "cost", "review": "cost", "review_budget": 500}
# The options, the tab, and the metric that is explained.
PICTURES: dict[str, tuple[dict[str, Any], str, str | None]] = {
    "desk": (RARE, "curves", "fp"),
    "desk-ja": (RARE | {"lang": "ja"}, "curves", "fp"),
    "counts": ({"counts": "sensitivity=90%,specificity=85%,prevalence=5%,cases=2000"}, "curves", None),
    "decide": (DECISION, "decide", None),
    "policy": (POLICY | CHEAPEST_BAND, "compare", "policy_cost"),
    "classes": ({"example": "digits", "threshold": 0.4}, "classes", "f1_macro"),
}


def simulated_comments(folder: str) -> Path:
    """Six labels that go together, from common to rare."""
    random = np.random.default_rng(0)
    shared = random.normal(size=8000)
    columns: dict[str, Any] = {}
    for name, cut in {"toxic": 1.7, "insult": 2.3, "obscene": 2.4, "spam": 2.8, "hate": 3.3, "threat": 3.8}.items():
        has = shared + random.normal(size=len(shared)) > cut
        logits = 1.5 * random.normal(size=len(shared)) + 5.5 * has - 2 * cut
        columns |= {name: has.astype(int), f"p_{name}": (1 / (1 + np.exp(-logits))).round(4)}
    path = Path(folder) / "simulated_comments.csv"
    pl.DataFrame(columns).write_csv(path)
    return path


def take(name: str, options: dict[str, Any], tab: str, focus: str | None) -> None:
    from PySide6.QtWidgets import QApplication

    import evaldesk

    window = evaldesk.show(block=False, **{"lang": "en", **options})
    window.resize(1280, 760)
    window.show_tab(tab)
    window.desk.look_at(focus)
    for _ in range(10):
        QApplication.processEvents()
        while window.desk.workers.busy:
            time.sleep(0.01)
            QApplication.processEvents()
    window.grab().save(str(FOLDER / f"{name}.png"))
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5", XDG_CONFIG_HOME=settings)
        FOLDER.mkdir(exist_ok=True)
        for picture, setting in PICTURES.items():
            take(picture, *setting)
        take("labels", {"source": simulated_comments(settings), "threshold": 0.3}, "labels", "f1_macro")
