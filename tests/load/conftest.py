import contextlib
import random

import numpy as np
import pytest

from evaldesk.errors import InputError
from evaldesk.load.reader import load, preview
from evaldesk.load.source import FileSource, MemorySource, Reading

TRUTH = [1, 0, 1, 0, 0, 1, 0, 0]
SCORES = [0.9, 0.25, 0.7, 0.55, 0.1, 0.35, 0.05, 0.125]


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, and give it as a source."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return FileSource.at(path)

    return save


@pytest.fixture
def read(saved):
    """Load a source or a file's content, checking that the settled reading gives the same again."""

    def read(content, name="table.csv", **options):
        source = saved(content, name) if isinstance(content, str | bytes) else content
        loaded = load(source, Reading(**options))
        again = load(source, loaded.reading)
        assert (again.reading, again.positive, again.skipped) == (loaded.reading, loaded.positive, loaded.skipped)
        np.testing.assert_equal(_plain(again.data), _plain(loaded.data))
        return loaded

    return read


def _plain(value):
    if hasattr(value, "__dataclass_fields__"):
        return {name: _plain(getattr(value, name)) for name in value.__dataclass_fields__}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


@pytest.fixture
def judged():
    """Whether each row is positive, and the positive class's scores."""

    def judged(loaded):
        index = loaded.data.classes.index(loaded.positive)
        return (loaded.data.truth == index).astype(int).tolist(), loaded.data.score_of(index).values.tolist()

    return judged


@pytest.fixture
def usual():
    """The eight rows that most tests save in one way or another."""
    return TRUTH, SCORES


@pytest.fixture
def lines():
    """The usual rows, each through a template: `y` and `p` are its truth and score, `q` is 1 − p, `i` its number."""

    def lines(template, classes=("0", "1")):
        return "".join(
            template.format(
                i=number,
                y=classes[truth],
                p=score,
                q=round(1 - score, 3),
                comma=str(score).replace(".", ","),
                percent=f"{score * 100:g}",
                guess=classes[score >= 0.5],
                sure=max(score, round(1 - score, 3)),
            )
            + "\n"
            for number, (truth, score) in enumerate(zip(TRUTH, SCORES, strict=True), 1)
        )

    return lines


@pytest.fixture
def mangled():
    """Damage some bytes at random, again and again: loading them must work, or raise InputError."""

    def mangled(content, rounds, seed=0):
        chance = random.Random(len(content) + seed)
        for _ in range(rounds):
            data = bytearray(content)
            for _ in range(chance.choice([1, 1, 2, 8])):
                at = chance.randrange(len(data) + 1)
                noise = chance.choice([chance.randbytes(1), bytes([chance.choice(b',;"\n\r\t [{#-.01e')]), b""])
                data[at : at + chance.choice([len(noise), len(noise), 0, 1, 20])] = noise
            for action in (load, preview):
                with contextlib.suppress(InputError):
                    action(MemorySource("mangled", bytes(data)), Reading())

    return mangled
