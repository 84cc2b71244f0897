"""Colours by role. The cells keep theirs everywhere; the four are told apart with any kind of colour blindness."""

import numpy as np
from numpy.typing import NDArray

from evaldesk.core.arrays import Floats

Palette = dict[str, str]

SERIES = ("series0", "series1", "series2", "series3", "series4", "series5")

LIGHT: Palette = {
    "tp": "#0b6fb8",
    "fn": "#e69f00",
    "fp": "#d1495b",
    "tn": "#9fb0c0",
    "rp": "#0d7a70",
    "rn": "#7fcfc0",
    "tp_text": "#0a62a3",
    "fn_text": "#8f6200",
    "fp_text": "#b8324a",
    "tn_text": "#566879",
    "rp_text": "#0b6b62",
    "rn_text": "#2c7d70",
    "ink": "#1b2027",
    "muted": "#59636f",
    "faint": "#aab3bd",
    "rule": "#dde2e8",
    "track": "#e8ecf1",
    "card": "#ffffff",
    "window": "#f2f4f7",
    "accent": "#0b6fb8",
    "near": "#009e73",
    "better": "#00765a",
    "worse": "#a8268c",
    "warning": "#fff4dc",
    "error": "#fde7ea",
    "info": "#e4eff9",
    "what_if": "#7a4fc2",
    **dict(zip(SERIES, ("#3f4f63", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c7a00"), strict=True)),
}

DARK: Palette = {
    "tp": "#4aa3e8",
    "fn": "#f0b429",
    "fp": "#ee6f80",
    "tn": "#71849a",
    "rp": "#5fdcc6",
    "rn": "#2f8578",
    "tp_text": "#74baf2",
    "fn_text": "#f0b429",
    "fp_text": "#f58d9b",
    "tn_text": "#a5b5c7",
    "rp_text": "#5fdcc6",
    "rn_text": "#7cc4b7",
    "ink": "#e8ecf1",
    "muted": "#a0abb8",
    "faint": "#5d6875",
    "rule": "#343c47",
    "track": "#313944",
    "card": "#20262e",
    "window": "#161a20",
    "accent": "#4aa3e8",
    "near": "#2fc79a",
    "better": "#4fd6ac",
    "worse": "#f08ad8",
    "warning": "#42371b",
    "error": "#4c262d",
    "info": "#1f364a",
    "what_if": "#b899f0",
    **dict(zip(SERIES, ("#c3cedb", "#2fc79a", "#e29bc4", "#f58a3c", "#7cc7f2", "#d4c04a"), strict=True)),
}

# For print without colour. Cells that touch differ most in lightness; lines differ by their dashes.
GREY: Palette = {
    **dict.fromkeys(LIGHT, "#000000"),
    "tp": "#303030",
    "fn": "#a0a0a0",
    "fp": "#707070",
    "tn": "#cfcfcf",
    "rp": "#6a6a6a",
    "rn": "#a8a8a8",
    "muted": "#444444",
    "faint": "#999999",
    "rule": "#dddddd",
    "track": "#eeeeee",
    "near": "#777777",
    "card": "#ffffff",
    **dict(zip(SERIES, ("#000000", "#444444", "#666666", "#222222", "#777777", "#555555"), strict=True)),
}


def series(index: int) -> str:
    return SERIES[index % len(SERIES)]


def heat_colors(shades: Floats, palette: Palette, ends: tuple[str, str] = ("fp", "tp")) -> NDArray[np.uint8]:
    """RGBA for shades from −1 through the background to 1: by default from errors to right answers."""
    stops = np.array([[*bytes.fromhex(palette[role][1:]), 255] for role in (ends[0], "card", ends[1])])
    table = np.stack([np.interp(np.arange(255), (0, 127, 254), channel) for channel in stops.T], axis=1)
    return np.take(table.round().astype(np.uint8), (shades * 127 + 127.5).astype(np.uint8), axis=0)
