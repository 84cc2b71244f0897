"""What is refused in a saved file or an import answer, and how it is said."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from evaldesk.errors import InputError
from evaldesk.load.source import FileSource, Reading
from evaldesk.workspace.saving import codec, import_answers, workspace_file
from evaldesk.workspace.saving.format_1 import KEYS
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store

SAMPLE = Path(__file__).parent / "formats" / "1-every-field.evaldesk"
EVERYTHING = "workspace.scenarios[0].workspace"


def places_in(value, place=""):
    """Each value inside a JSON value, as its place, the object or list that holds it, and its key or index there."""
    if isinstance(value, dict):
        steps = {key: f"{place}.{key}".lstrip(".") for key in value}
    elif isinstance(value, list):
        steps = {index: f"{place}[{index}]" for index in range(len(value))}
    else:
        return
    for step, inner in steps.items():
        yield inner, value, step
        yield from places_in(value[step], inner)


@pytest.fixture
def document():
    return json.loads(SAMPLE.read_bytes()) | {"written_by": "evaldesk 9.1"}


@pytest.fixture
def refusal(tmp_path):
    def of(document):
        path = tmp_path / "w.evaldesk"
        path.write_text(json.dumps(document), encoding="utf-8")
        with pytest.raises(InputError) as raised:
            workspace_file.read(path, Store())
        return str(raised.value)

    return of


def test_an_unknown_key_is_refused_at_every_depth(document, refusal):
    records = {
        f"{place}.theme": holder[step] for place, holder, step in places_in(document) if isinstance(holder[step], dict)
    }
    assert {"result.theme", "sources[0].theme", f"{EVERYTHING}.terms.costs.theme"} < set(records)
    for place, record in (records | {"theme": document}).items():
        record["theme"] = "dark"
        assert refusal(document) == (
            f"“w.evaldesk” was saved by evaldesk 9.1 with settings that this version does not know: {place}. "
            "Update evaldesk to open it."
        )
        del record["theme"]


def test_a_new_value_beside_a_new_key_is_not_called_damage(document, refusal):
    document["workspace"] |= {"rule": {"key": "luck"}, "dice": 2}
    assert "workspace.dice. Update evaldesk" in refusal(document)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("format", "1"),
        ("result", []),
        ("result.threshold", "0.4"),
        ("result.counts", [[1, True], [0, 1]]),
        ("result.counts", [[1, 2**63], [0, 1]]),
        ("sources[0]", {"kind": "url"}),
        ("sources[0].path", 5),
        ("sources[2].zlib_base64", "AAAA"),
        ("workspace", None),
        ("workspace.source", None),
        ("workspace.source", False),
        ("workspace.source", 99),
        ("workspace.test_set", 1),  # a simulation
        ("workspace.what_if", 1),
        ("workspace.threshold", True),
        ("workspace.threshold", float("inf")),
        ("workspace.reading.scores", "score"),
        ("workspace.reading.scores[0]", 1),
        ("workspace.view.bins", 7.0),
        ("workspace.notes", ["two\nlines"] * 100),
        (f"{EVERYTHING}.terms.costs", [1, 2, 3, 4]),
        (f"{EVERYTHING}.terms.costs.fn", "20"),
        (f"{EVERYTHING}.terms.costs.fn", float("nan")),
        (f"{EVERYTHING}.view.zooms[0].x", [0.1, 0.2, 0.3]),
        (f"{EVERYTHING}.view.zooms[0]", {"figure": "roc", "x": [1, 0]}),
        (f"{EVERYTHING}.rule", {"key": "recall", "target": 2}),
    ],
)
def test_damage_is_named_by_its_place_in_one_short_line(document, refusal, place, value):
    holder, step = next((holder, step) for found, holder, step in places_in(document) if found == place)
    holder[step] = value
    said = refusal(document)
    assert said.startswith(f"“w.evaldesk” is damaged or is no evaldesk workspace: {place}: ")
    assert "\n" not in said and len(said) < 200


def test_a_missing_key_is_named(document, refusal):
    del document["workspace"]["scenarios"][0]["counts"]
    assert refusal(document).endswith("“workspace.scenarios[0].counts” is missing.")


@pytest.mark.parametrize("other", [[], 5, {"name": "another program's file"}])
def test_other_json_is_no_workspace(refusal, other):
    assert "is no evaldesk workspace" in refusal(other)


def test_a_file_has_the_keys_and_not_the_fields_names(monkeypatch):
    @dataclass
    class Renamed:
        new_name: int

    monkeypatch.setitem(KEYS, Renamed, {"old_name": "new_name"})
    assert codec.encode(Renamed(3), origins=[]) == {"old_name": 3}
    assert codec.decode(Renamed, {"old_name": 3}) == Renamed(3)
    with pytest.raises(ValueError, match=r"^old_name: "):
        codec.decode(Renamed, {"old_name": "3"})


def test_cattrs_is_not_imported_until_a_workspace_is_read_or_written():
    script = (
        "import sys, evaldesk.gui.application; from evaldesk.cli import main; "
        "main(['report', '--example', 'weather']); assert 'cattrs' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


# As the first release stored it.
ANSWER = {
    "reading": {
        "truth": "site",
        "scores": ["score"],
        "predicted": None,
        "class_scores": [],
        "confidence": None,
        "count": None,
        "transposed": False,
        "sheet": None,
        "settled": True,
    },
    "positive": "north",
}
SOURCE = FileSource.at(SAMPLE.with_name("1.csv"))


def opened_with(answer):
    store = Store()
    key = import_answers.key_of(store.loaded(SOURCE, Reading()).columns)
    return import_answers.opened(SOURCE, {key: answer}, store).workspace


def test_an_answer_from_the_first_release_is_used():
    expected = Workspace(SOURCE, Reading(truth="site", scores=("score",), settled=True), positive="north")
    assert opened_with(ANSWER) == expected
    assert opened_with(json.loads(json.dumps(import_answers.answer_of(expected)))) == expected


@pytest.mark.parametrize("more", [{"theme": "dark"}, {"reading": ANSWER["reading"] | {"theme": "dark"}}])
def test_an_answer_with_an_unknown_key_is_not_used_in_part(more):
    assert opened_with(ANSWER | more) == Workspace(SOURCE)
