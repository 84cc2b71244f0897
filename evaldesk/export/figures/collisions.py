"""Whether words on a plot cover something, or are struck through."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from evaldesk.present.figures.description import Band, Boxes, Line, Mark, Points, Text

Drawn = Mapping[Mark, Artist]


def words_collide(axes: Axes, drawn: Drawn) -> bool:
    boxes = [artist.get_window_extent().padded(-0.5) for mark, artist in drawn.items() if isinstance(mark, Text)]
    lines = {mark: artist for mark, artist in drawn.items() if isinstance(artist, Line2D)}
    return any(box.count_overlaps(boxes) > 1 or not _is_inside(box, axes) or _covers(box, axes, lines) for box in boxes)


def is_clear(box: Bbox, axes: Axes, drawn: Drawn) -> bool:
    """Whether a legend can stand there. It is opaque, and may hide only what is faint."""
    worth_seeing = {mark: artist for mark, artist in drawn.items() if not _is_faint(mark)}
    return _is_inside(box, axes) and not _covers(box, axes, worth_seeing)


def _is_faint(mark: Mark) -> bool:
    return (isinstance(mark, Line) and mark.guide and mark.alpha < 1) or (
        isinstance(mark, Boxes) and mark.counts is None
    )


def _is_inside(box: Bbox, axes: Axes) -> bool:
    room = axes.bbox.padded(1)
    return room.contains(box.x0, box.y0) and room.contains(box.x1, box.y1)


def _covers(box: Bbox, axes: Axes, drawn: Drawn) -> bool:
    return any(_touches(box, axes, mark, artist) for mark, artist in drawn.items())


def _touches(box: Bbox, axes: Axes, mark: Mark, artist: Artist) -> bool:
    if isinstance(artist, Line2D):
        path = artist.get_transform().transform_path(artist.get_path())
        if isinstance(mark, Points):
            return bool(box.padded(artist.get_markersize() / 2).count_contains(path.vertices))
        return path.intersects_bbox(box, filled=False)
    if isinstance(mark, Band):
        return Path(axes.transData.transform(np.column_stack(mark.outline))).intersects_bbox(box)
    if isinstance(mark, Boxes):
        corners = np.stack([mark.left, mark.bottom, mark.right, mark.top], axis=1).reshape(-1, 2, 2)
        return bool(box.count_overlaps([Bbox(axes.transData.transform(each)) for each in corners]))
    return box.overlaps(artist.get_window_extent())
