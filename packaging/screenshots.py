"""Makes the pictures in docs/images from the real window, off screen.

Run from the project's root: .venv/bin/python packaging/screenshots.py
"""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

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
