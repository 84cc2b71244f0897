"""Measures evaldesk beside its yardsticks, and prints the table in Markdown."""

import argparse
import os
import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from tests.benchmarks import frames, picking, processes, stalls
from tests.benchmarks.lines import HEADING, Line, row

PARTS = {
    part.__name__: part
    for part in (
        processes.report,
        processes.figures,
        processes.curves,
        processes.start,
        frames.drag,
        stalls.stalls,
        processes.wide,
        frames.ten_classes,
        frames.thousand_classes,
        frames.groups,
        frames.models,
        frames.labels,
        frames.sampling,
        frames.policy,
        picking.cheapest,
        processes.features,
        processes.quoting,
        processes.json,
        processes.files,
    )
}
SIZES = (100_000, 1_000_000, 10_000_000)
PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
PAGE_SIZES = (10_000_000,)
# The lines that the page shows, by the part that measures them.
PAGE_LINES = {
    "report": ("`evaldesk report`", "`evaldesk report`, peak memory", "Open, until it drags"),
    "figures": ("`evaldesk report` with three curves",),
    "curves": ("Open, until the curves are drawn", "Open, until the curves are drawn, peak memory"),
    "start": ("Start, until the example is painted",),
    "drag": ("Drag frame, Curves tab",),
    "sampling": ("Drag frame, weights and 100,000 clusters",),
    "policy": ("Drag frame, two lines and money: first line", "Drag frame, two lines and money: second line"),
    "labels": ("Drag frame, 200 labels, Labels tab",),
    "cheapest": ("Cheapest pair of lines", "Cheapest pair within a review budget"),
    "stalls": ("Longest stall",),
    "wide": ("Open 1,000 classes",),
    "thousand_classes": ("Drag frame, 1,000 classes", "Cell edit frame, 1,000 classes"),
}
_OPENING = "<!-- table -->"
_CLOSING = "<!-- end of table -->"
_LIBRARIES = ("numpy", "polars", "PySide6-Essentials", "pyqtgraph", "pandas", "scikit-learn")


def machine() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}, "
        f"Qt platform `{os.environ['QT_QPA_PLATFORM']}`. Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in _LIBRARIES)}."
    )


def measure(part: str, sizes: Sequence[int]) -> list[Line]:
    """Prints each line as it comes, since a part can take minutes."""
    lines = []
    for line in PARTS[part](sizes):
        print(row(line.cells()), flush=True)
        lines.append(line)
    return lines


def refill_page(sizes: Sequence[int]) -> None:
    table = [machine(), "", HEADING]
    for part, wanted in PAGE_LINES.items():
        lines = [line for line in measure(part, sizes) if line.work in wanted]
        assert {line.work for line in lines} == set(wanted), f"{part} no longer measures all of {wanted}"
        table += [row(line.cells()) for line in lines]
    page = PAGE.read_text(encoding="utf-8")
    before = page[: page.index(_OPENING)]
    after = page[page.index(_CLOSING) :]
    PAGE.write_text("\n".join([before + _OPENING, *table, after]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument(
        "--rows", type=int, nargs="+", help="sizes for report, drag and stalls; policy and cheapest take the largest"
    )
    parser.add_argument("--write", action="store_true", help="measure what docs/performance.md shows, and refill it")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if options.write and options.parts:
        parser.error("--write chooses its own parts")
    print(machine(), "", HEADING, sep="\n")
    if options.write:
        refill_page(options.rows or PAGE_SIZES)
    else:
        for part in options.parts or PARTS:
            measure(part, options.rows or SIZES)


if __name__ == "__main__":
    main()
