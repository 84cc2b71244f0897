"""The axis of scores, which the histogram and the plots against the threshold share."""

import math
from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.thresholds.binning import expit, logit
from evaldesk.messages import tr
from evaldesk.present.figures.description import Box, Boxes, Mark, Range, floats
from evaldesk.workspace.evaluation import Scored

_FAR = 1e200  # past any axis, and still safe to scale to pixels
_LOGIT_TICKS = (0.5, 0.01, 0.99, 1e-4, 1 - 1e-4, 1e-6, 1 - 1e-6, 1e-8, 1 - 1e-8, 0.1, 0.9, 1e-3, 1 - 1e-3, 0.3, 0.7)


def can_use_logit(evaluation: Scored) -> bool:
    lowest, highest = evaluation.sorted_scores.extent
    return lowest >= 0 and highest <= 1


@dataclass(frozen=True)
class ScoreAxis:
    on_logit: bool = False

    def place(self, scores: Floats | float) -> Floats:
        return logit(scores) if self.on_logit else np.clip(np.asarray(scores, dtype=np.float64), -_FAR, _FAR)

    def score(self, x: float) -> float:
        return float(expit(x)) if self.on_logit else x

    def threshold_at(self, x: float, _: float, pixel: Range) -> float:
        """Rounded to the digits that a pixel tells apart, so that a drag gives thresholds that read well."""
        step = abs(self.score(x + pixel[0]) - self.score(x))
        return round(self.score(x), -math.floor(math.log10(step))) + 0.0 if step else self.score(x)

    def ticks(self, limits: Range, width: int) -> tuple[tuple[float, str], ...] | None:
        if not self.on_logit:
            return None
        room = (limits[1] - limits[0]) * 64 / width
        chosen: list[tuple[float, str]] = []
        for score in (*_LOGIT_TICKS, *(float(f"{self.score(x):.3g}") for x in np.linspace(*limits, 7)[1:-1])):
            x = float(logit(score))
            if limits[0] + room / 2 <= x <= limits[1] - room / 2 and all(abs(x - other) > room for other, _ in chosen):
                chosen.append((x, f"{score:.10g}"))
            if score == _LOGIT_TICKS[-1] and len(chosen) > 2:
                break
        return tuple(sorted(chosen))

    def region(self, name: str, scores: Range, x: Range, y: Range, color: str, alpha: float) -> Mark:
        left, right = np.clip(self.place(floats(*scores)), *x).tolist()
        return Boxes(name, [Box(left, right, *y)], color=color, alpha=alpha)

    def nearly_caption(self, scores: Range, x: Range) -> list[str]:
        """Of the region of a rule's runners-up, unless the line hides it."""
        left, right = np.clip(self.place(floats(*scores)), *x)
        is_seen = abs(right - left) > 0.01 * (x[1] - x[0])
        return [tr("Shaded: thresholds that are nearly as good.")] if is_seen else []
