"""Measures evaldesk beside its yardsticks, and prints the table in Markdown."""

import argparse

from tests.benchmarks import frames
from tests.benchmarks.lines import HEADING, row

PARTS = {"drag": frames.drag, "classes": frames.classes, "groups": frames.groups, "models": frames.models}
SIZES = (100_000, 1_000_000, 10_000_000)


def main() -> None:
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--rows", type=int, nargs="+", default=SIZES, help="the sizes of the two-class file")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    print(HEADING)
    for part in options.parts or PARTS:
        for line in PARTS[part](options.rows):
            print(row(line.cells()), flush=True)


if __name__ == "__main__":
    main()
