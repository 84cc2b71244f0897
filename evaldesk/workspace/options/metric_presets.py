"""Which metrics are on show, from their keys and the names of presets."""

from collections.abc import Iterable
from typing import Any

from evaldesk.core.metrics.two_class import CLINICAL, TWO_CLASS_MAIN
from evaldesk.errors import one_of
from evaldesk.workspace.edits.clinical import is_switched_on
from evaldesk.workspace.metric_keys import METRIC_KEYS
from evaldesk.workspace.state import View


def preset(words: Iterable[str]) -> dict[str, Any]:
    """The view's fields for metric keys and preset names."""
    words = [one_of("--metrics", word.lower(), ("ml", "clinical", *METRIC_KEYS)) for word in words]
    if words == ["ml"]:
        return {"metrics": None, "clinical": False}
    presets = {"ml": TWO_CLASS_MAIN, "clinical": CLINICAL}
    keys = (key for word in words for key in presets.get(word, (word,)))
    return {"metrics": tuple(dict.fromkeys(keys)), "clinical": "clinical" in words}


def preset_words(view: View) -> list[str]:
    """The words that give this view's metrics."""
    keys = view.metrics or ()
    if is_switched_on(view):  # `--clinical` says the rest
        return [] if keys == CLINICAL else list(keys or TWO_CLASS_MAIN)
    return ["clinical", *(key for key in keys if key not in CLINICAL)] if view.clinical else list(keys)
