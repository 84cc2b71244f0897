"""Finds the icon, examples and translations, which lie beside this file in a checkout and in a wheel alike."""

from pathlib import Path


def resource(name: str) -> Path:
    return Path(__file__).parent / name
