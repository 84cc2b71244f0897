import json
from dataclasses import replace

import pytest

import evaldesk
from evaldesk.cli import arguments
from evaldesk.export import outputs
from evaldesk.present.command import command_line, python_line
from evaldesk.present.json_report import json_report
from tests.evaluations import evaluated, judged
from tests.export.samples import HOSTILE, write_scores
from tests.shells import CMD, ON_WINDOWS, POWERSHELLS, SH, received, words_of

FILE = "-it's $(a) file.csv"
ONE = {"source": FILE, "score": "score"}
STATES = {
    "guessed": {"source": FILE},
    "guessed positive": {"source": "pets.csv", "score": "score"},
    "hostile positive": {"source": "odd.csv", "score": "score", "positive": "-x; echo `y`"},
    "labels alone": {"source": FILE, "truth": "label", "predicted": "predicted"},
    "threshold": ONE | {"threshold": 0.1 + 0.2, "positive": "no", "lower_is_positive": True},
    "negative threshold": ONE | {"threshold": -1e-9},
    "guarantee": ONE | {"pick": "recall>=0.7", "guarantee": True, "level": 0.9, "test_set": "test.csv"},
    "cost": ONE | {"pick": "cost", "cost": "tp=-2.5,fn=20", "prevalence": 0.013, "population": 5000, "beta": 0.5},
    "models": {"source": FILE, "score": ["it's $other", "score"], "by": "site", "notes": "a 'b'\n$c"},
    "filtered": ONE | {"only": {"site": "<=50K"}, "pick": "top=9"},
    "what-if": ONE | {"what_if": "1,2;3,4", "transposed": True},
    "scenarios": ONE | {"scenario": {"strict": 0.7, "best": "f1", "-hoped": "20,0;1,39"}, "metrics": "clinical,f1"},
    "view": ONE | {"histogram": "log,overlaid,shared", "bins": 7, "zoom": "-0.5,0.5", "shares": "row"},
    "counts": {"counts": "95,7;5,30", "classes": ['a,"b"', "=1+1"], "transposed": True, "positive": "=1+1"},
    "digits as classes": {"counts": "95,7;5,30", "positive": 0},
    "many counts": {"counts": [[a * b for a in range(6)] for b in range(1, 7)], "classes": HOSTILE, "order": "size"},
    "one of many counts": {"counts": "1,2,3;4,5,6;7,8,9", "positive": "1"},
    "saved matrix": {"source": "matrix.csv", "what_if": "1,2;3,4"},
    "simulation": {"example": "weather", "simulate": "separation=0.7,cases=200,seed=4"},
    "example of counts": {"example": "always-positive"},
    "example": {"example": "breast-cancer", "score": "naive_bayes"},
    "many classes": {"example": "digits", "threshold": 0.6},
    "against the rest": {"example": "digits", "positive": 8},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_scores(folder / FILE)
    write_scores(folder / "test.csv", seed=1)
    write_scores(folder / "pets.csv", ("cat", "dog"))
    write_scores(folder / "odd.csv", ("-x; echo `y`", "猫"))
    outputs.write_table(evaluated(counts="95,7;5,30", transposed=True), "matrix", folder / "matrix.csv")
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("LANGUAGE", "en")


def run(command):
    program, subcommand, *words = words_of(command)
    assert (program, subcommand) == ("evaldesk", "report")
    return evaldesk.evaluate(**arguments.parse("report", words)).to_dict()


@pytest.mark.parametrize("options", STATES.values(), ids=STATES)
def test_both_lines_reproduce_the_json(options, folder):
    evaluation = evaluated(**options)
    assert str(folder) not in command_line(evaluation, folder)
    assert run(command_line(evaluation, folder)) == json_report(evaluation)
    assert eval(python_line(evaluation), {"evaldesk": evaldesk}).to_dict() == json_report(evaluation)


def test_an_example_without_its_groups():
    evaluation = judged(replace(evaluated(example="breast-cancer").workspace, by=None))
    assert run(command_line(evaluation)) == json_report(evaluation)


def test_a_scenario_may_be_named_after_its_rule():
    evaluation = evaluated(**ONE, scenario={"recall>=0.9": "recall>=0.9"})
    assert run(command_line(evaluation))["scenarios"] == [
        json_report(evaluation)["scenarios"][0] | {"name": "recall≥0.9"}
    ]
    assert eval(python_line(evaluation), {"evaldesk": evaldesk}).to_dict() == json_report(evaluation)


def test_data_from_no_file_is_left_for_the_user_to_give():
    evaluation = evaluated(truth=[1, 0, 1], score=[0.9, 0.2, 0.4])
    assert command_line(evaluation).startswith("evaldesk report - ")
    assert eval(
        python_line(evaluation), {"evaldesk": evaldesk, "data": evaluation.workspace.source}
    ).to_dict() == json_report(evaluation)


@pytest.mark.parametrize("shell", [CMD, *POWERSHELLS] if ON_WINDOWS else [SH])
def test_the_systems_shell_reproduces_the_json(shell, tmp_path):
    evaluation = evaluated(**STATES["hostile positive"], pick="recall>=0.9", notes=json.dumps(HOSTILE) + " it's *")
    ((_, *words),) = received(shell, tmp_path, command_line(evaluation))
    assert evaldesk.evaluate(**arguments.parse("report", words)).to_dict() == json_report(evaluation)
