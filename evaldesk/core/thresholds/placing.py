"""Where one line or two come to stand, each being given or picked by a rule."""

from collections.abc import Callable
from typing import NamedTuple

from evaldesk.core.data.zones import Lines
from evaldesk.core.thresholds.cheapest_band import CHEAPEST, Placed
from evaldesk.core.thresholds.picks import Pick, Rule


class Settings(NamedTuple):
    """How each line is set."""

    first: float | Rule
    second: float | Rule | None = None

    @property
    def rules(self) -> list[Rule]:
        return [each for each in self if isinstance(each, Rule)]


def place_lines(
    settings: Settings,
    lower_is_positive: bool,
    pick: Callable[[Rule], Pick],
    cheapest_band: Callable[[float | None, float | None], Placed],
) -> Placed:
    """A line that goes by cost is the cheapest beside the other. Any other rule picks as if its line were alone."""
    first, second = settings
    if second is not None and first == CHEAPEST:
        if second == CHEAPEST:
            return cheapest_band(None, None)
        return cheapest_band(None, pick(second).threshold if isinstance(second, Rule) else second)
    nearly = None
    if isinstance(first, Rule):
        picked = pick(first)
        first, nearly = picked.threshold, picked.nearly
    if second == CHEAPEST:
        second = cheapest_band(first, None).lines.second
    elif isinstance(second, Rule):
        second = pick(second).threshold
    return Placed(uncrossed(Lines(first, second), lower_is_positive), nearly)


def uncrossed(lines: Lines, lower_is_positive: bool) -> Lines:
    """A second line on the wrong side comes to stand on the first, and nothing is reviewed."""
    if lines.second is None:
        return lines
    return Lines(lines.first, (max if lower_is_positive else min)(lines.first, lines.second))
