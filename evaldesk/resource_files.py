"""Finds the icon, the examples, the templates and the translations."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel and the bundle carry them inside the package. A checkout has them at its top.
_CARRIED = _PACKAGE / "resources"
_FOLDER = _CARRIED if (_CARRIED / "icon.png").exists() else _PACKAGE.parent / "resources"


def resource(name: str) -> Path:
    return _FOLDER / name
