from pathlib import Path

import pytest

from evaldesk.errors import InputError
from evaldesk.present.catalog import FIGURES, TABLES, figures_in_use, tables_in_use
from evaldesk.present.figures.description import Canvas
from tests.evaluations import TWO_LABELS, evaluated

ALWAYS = {"histogram", "matrix"}
RATES = ALWAYS | {"roc", "prevalence", "people"}
CURVES = RATES | {"pr", "thresholds", "gains"}
PROBABILITIES = CURVES | {"calibration", "decision"}
MANY = {"classes", "confusions"}
LOGITS = {"truth": [1, 1, 0, 0], "score": [2.0, -1.0, 0.5, -3.0]}

# Options, and then the figures, and the tables besides the matrix and the metrics, that a report holds.
CASES = {
    "counts": ({"counts": "1,2;3,4", "cost": "fn=1", "scenario": {"a": "4,3;2,1"}}, RATES, {"scenarios"}),
    "a margin": ({"counts": "1,2;3,4", "margin": 0.1}, RATES, {"study"}),
    "no counts": ({"counts": "0,0;0,0", "margin": 0.1}, ALWAYS, set()),
    "many counts": ({"counts": "1,2,3;4,5,6;7,8,9"}, ALWAYS, MANY),
    "many scores": ({"example": "digits", "threshold": 0.5}, ALWAYS | {"calibration"}, MANY),
    "two judges": (
        {"truth": list("abcabc"), "predicted": {"old": list("abcbca"), "new": list("abcaba")}},
        ALWAYS | {"difference"},
        MANY | {"models", "changes", "class_changes"},
    ),
    "many labels": (TWO_LABELS, {"matrix", "labels"}, {"labels"}),
    "many labels under a rule": (TWO_LABELS | {"pick": "f1"}, {"matrix", "labels"}, {"labels", "label_thresholds"}),
    "one of many labels": (TWO_LABELS | {"positive": 1}, PROBABILITIES, set()),
    "one class": ({"truth": [1, 1], "score": [0.9, 0.2]}, ALWAYS, set()),
    "logits": (LOGITS | {"test_set": LOGITS}, CURVES, {"test"}),
    "probabilities": ({"example": "weather"}, PROBABILITIES, set()),
    "everything": (
        {"example": "breast-cancer", "cost": "fn=5,fp=1", "pick": "cost"},
        PROBABILITIES | {"cost", "groups"},
        {"held_out", "models", "changes", "groups"},
    ),
}


@pytest.mark.parametrize(("options", "figures", "tables"), CASES.values(), ids=CASES)
def test_a_report_holds_what_serves_its_data(options, figures, tables):
    evaluation = evaluated(**options)
    assert set(figures_in_use(evaluation)) == figures
    assert {table.name for table in tables_in_use(evaluation)} == {"matrix", "metrics", *tables}


@pytest.mark.parametrize("case", CASES)
def test_what_says_that_it_serves_is_built_and_the_rest_is_refused(case):
    evaluation = evaluated(**CASES[case][0])
    for entries, arguments in ((FIGURES, [Canvas()]), (TABLES, [])):
        for name, entry in entries.items():
            if entry.describe.serves(evaluation):
                assert entry.describe(evaluation, *arguments).name == name
            else:
                with pytest.raises(InputError):
                    entry.describe(evaluation, *arguments)


def test_the_manual_names_every_figure_and_table():
    manual = (Path(__file__).parents[2] / "docs" / "sharing.md").read_text(encoding="utf-8")
    sections = {section.partition("\n")[0]: section for section in manual.split("\n## ")}
    assert [name for name in FIGURES if f"`{name}`" not in sections["Figures"]] == []
    assert [name for name in TABLES if f"`{name}`" not in sections["Tables"]] == []
