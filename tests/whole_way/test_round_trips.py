"""What is on show, copied as a command or as Python, or saved and opened again, gives the same numbers."""

import csv
import os
import random
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

import evaldesk
from evaldesk.cli import arguments
from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.prices import OUTCOMES, Price
from evaldesk.core.thresholds.picks import Rule
from evaldesk.errors import InputError
from evaldesk.export.outputs import write_report
from evaldesk.load.source import FileSource, ModelColumns, OtherFile, Reading
from evaldesk.present.command import command_line, python_line
from evaldesk.present.json_report import json_report
from evaldesk.present.scopes import TWO_CLASS_SCORES
from evaldesk.present.text.column_roles import ROLES, with_role
from evaldesk.workspace import edits
from evaldesk.workspace.edits import rivals, scenarios
from evaldesk.workspace.edits.classes import set_no_answer
from evaldesk.workspace.edits.requirements import add_requirement
from evaldesk.workspace.edits.volume import set_per_day
from evaldesk.workspace.evaluation import prepared
from evaldesk.workspace.evaluation.comparing.models import scored_models
from evaldesk.workspace.evaluation.filters import rows_by_group
from evaldesk.workspace.examples import EXAMPLES
from evaldesk.workspace.import_trial import try_reading
from evaldesk.workspace.state import PERIODS, Split, Workspace
from evaldesk.workspace.store import Store
from evaldesk.workspace.typed_counts import table_of
from tests.shells import words_of

SEEDS = 40 * int(os.environ.get("EVALDESK_SEEDS", 2))
ROWS = 240


def write(path, columns, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows([list(columns), *zip(*columns.values(), strict=True)])


def two_classes(generator, names=("ill", "well")):
    ill = generator.random(ROWS) < 0.35
    score = np.clip(0.35 + 0.3 * ill + generator.normal(0, 0.17, ROWS), 0.01, 0.99).round(3)
    return {
        "label": np.where(ill, *names),
        "score": score,
        "marker": (10 + 8 * ill + generator.normal(0, 5, ROWS)).round(1),
        "predicted": np.where(score >= 0.6, *names),
        "count": generator.integers(1, 4, ROWS),
        "site=ward": generator.choice(["north", "<=50K", "a,b"], ROWS),
        "seen": [date(2024, 1, 1) + timedelta(int(days)) for days in generator.integers(100, size=ROWS)],
        "born": [date(1990, 1, 1) + timedelta(int(days)) for days in generator.integers(70, size=ROWS)],
    }


def twelve_classes(generator):
    """The file's own predictions are not always its top score, so that the matrix shows which was used."""
    names = np.array([f"class{letter}" for letter in "ABCDEFGHIJKL"])
    truth = np.arange(ROWS) % 12
    weights = np.exp(generator.normal(size=(ROWS, 12)) + 2.5 * np.eye(12)[truth])
    shares = weights / weights.sum(axis=1, keepdims=True)
    said = np.where(generator.random(ROWS) < 0.9, shares.argmax(axis=1), truth)
    scores = {f"p_{name}": shares[:, place].round(5) for place, name in enumerate(names)}
    return {"label": names[truth], "pred": names[said], **scores, "site": generator.choice(["x", "y"], ROWS)}


def three_labels(generator):
    has = {name: (generator.random(ROWS) < 0.3).astype(int) for name in ("rude", "a=b", "spam")}
    scores = {f"p_{name}": (0.3 * own + 0.7 * generator.random(ROWS)).round(3) for name, own in has.items()}
    return {**has, **scores, "site": generator.choice(["x", "y"], ROWS)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """All of it is simulated."""
    folder, generator = tmp_path_factory.mktemp("trips"), np.random.default_rng(0)
    write(folder / "two.csv", two_classes(generator))
    write(folder / "later.csv", two_classes(generator))
    write(folder / "twelve.csv", twelve_classes(generator))
    write(folder / "tags.csv", three_labels(np.random.default_rng(3)))
    write(folder / "cyrillic.csv", two_classes(generator, ("болен", "здоров")), "cp1251", delimiter=";")
    write(folder / "matrix.csv", {"Predicted \\ Actual": ["yes", "no"], "yes": [40, 10], "no": [25, 125]})
    write(folder / "tallies.csv", {"label": [1, 1, 0, 0], "score": [0.9, 0.2] * 2, "count": [40, 10, 25, 125]})
    ill = np.arange(40) % 3 == 0
    # 1,250 is a thousand and a quarter, or one and a quarter.
    amounts = [f"{1 + int(each)},{250 + 7 * place}" for place, each in enumerate(ill)]
    write(folder / "amounts.csv", {"label": ill.astype(int), "score": amounts}, delimiter="\t")
    # Either mark parts every line into a truth and a score, and the two disagree.
    lines = (f"{int(each)},0.{3 + 4 * each},x;{int(place % 2 == 0)};0.{place + 10}" for place, each in enumerate(ill))
    (folder / "either.csv").write_text("\n".join(["label,score,note;truth;probability", *lines]) + "\n")
    return folder


def numbers_of(report):
    """Warnings are words. A scenario of other data comes back as its counts, unless they are of another shape."""
    kept = {name: part for name, part in report.items() if name not in ("warnings", "scenarios")}
    alike = (each for each in report.get("scenarios", ()) if len(each["matrix"]) == len(report["matrix"]))
    said = (each for each in alike if each["of_this_data"] or "review" not in each)
    return kept | {"scenarios": [(each["name"], each["matrix"], each.get("review")) for each in said]}


def assert_comes_back(evaluation, tmp_path):
    shown = numbers_of(json_report(evaluation))
    command = command_line(evaluation)
    assert numbers_of(evaldesk.evaluate(**arguments.parse("report", words_of(command)[2:])).to_dict()) == shown, command
    assert numbers_of(eval(python_line(evaluation), {"evaldesk": evaldesk}).to_dict()) == shown, python_line(evaluation)
    write_report(evaluation, tmp_path / "saved.evaldesk")
    assert numbers_of(evaldesk.evaluate(tmp_path / "saved.evaldesk").to_dict()) == shown
    return shown


def answered(path, **chosen):
    """As the import dialog answers once these are chosen in it."""
    reading = Reading(**chosen, decimal_chosen="decimal" in chosen)
    return try_reading(Workspace(FileSource.at(path), reading), Store()).evaluation


def edited(evaluation, edit, *arguments, **fields):
    return prepared(edit(evaluation, *arguments, **fields), evaluation.store)


def without(evaluation, column):
    return edited(evaluation, edits.set_reading, with_role(evaluation.loaded.reading, column, None))


def test_twelve_classes_keep_their_scores_beside_their_predicted_labels(folder, tmp_path):
    evaluation = prepared(Workspace(FileSource.at(folder / "twelve.csv")), Store())
    shown = assert_comes_back(evaluation, tmp_path)
    assert shown["columns"]["predicted"] == ["pred"] and "top_5" in shown["metrics"]
    assert "p_classL" not in command_line(evaluation)


@pytest.mark.parametrize(
    ("name", "column"), [("twelve.csv", "pred"), ("tallies.csv", "count"), ("two.csv", "predicted")]
)
def test_a_column_that_is_not_used_is_not_guessed_again(folder, tmp_path, name, column):
    guessed = answered(folder / name)
    assert [column] in json_report(guessed)["columns"].values()
    assert [column] not in assert_comes_back(without(guessed, column), tmp_path)["columns"].values()


@pytest.mark.parametrize(
    ("name", "option", "choices"),
    [
        ("amounts.csv", "decimal", ".,"),
        ("either.csv", "separator", ",;"),
        ("cyrillic.csv", "encoding", ["cp1251", "cp1252"]),
    ],
)
def test_what_was_chosen_in_the_dialog_is_said(folder, tmp_path, name, option, choices):
    first, second = (assert_comes_back(answered(folder / name, **{option: each}), tmp_path) for each in choices)
    assert first != second


def test_a_dialect_that_was_only_detected_is_not_said(folder):
    assert not {"--encoding", "--separator", "--decimal"} & set(command_line(answered(folder / "two.csv")).split())


@pytest.mark.parametrize("split", [Split("born", "week"), Split("seen", "week"), Split("born")])
def test_a_filter_by_month_stands_beside_a_split_by_week(folder, tmp_path, split):
    february = edited(answered(folder / "two.csv"), edits.filter_to, Split("seen", "month"), "2024-02")
    shown = assert_comes_back(edited(february, edits.change, by=split), tmp_path)
    with (folder / "two.csv").open() as file:
        assert shown["rows"]["used"] == sum("2024-02" in row["seen"] for row in csv.DictReader(file))
    assert all("-W" in name for name in shown["groups"])


def test_a_matrix_may_be_read_against_its_own_axes(folder, tmp_path):
    usual = answered(folder / "matrix.csv")
    turned = edited(usual, edits.set_reading, replace(usual.loaded.reading, transposed=False))
    assert assert_comes_back(usual, tmp_path)["matrix"] == [[40, 10], [25, 125]]
    assert assert_comes_back(turned, tmp_path)["matrix"] == [[40, 25], [10, 125]]


def first_evaluation(pick, folder):
    files = ("two.csv", "twelve.csv", "matrix.csv", "tallies.csv", "tags.csv")
    starts = [
        *(lambda name=name: prepared(Workspace(FileSource.at(folder / name)), Store()) for name in files),
        *(lambda name=name: answered(folder / name) for name in files),
        lambda: answered(folder / "two.csv"),
        lambda: answered(folder / "amounts.csv", decimal=pick.choice(".,")),
        lambda: answered(folder / "either.csv", separator=pick.choice(",;")),
        lambda: answered(folder / "cyrillic.csv", encoding="cp1251"),
        lambda: prepared(EXAMPLES[pick.choice(["weather", "means", "breast-cancer"])], Store()),
        lambda: prepared(Workspace(table_of([[5, 2, 0], [1, 9, 0], [3, 3, 4]], ["a,b", "=c", "猫"])), Store()),
    ]
    return pick.choice(starts)()


def random_edit(pick, evaluation, folder):
    """One of the things that the window lets a user do. Many are refused, as they would be there."""
    loaded, size = evaluation.loaded, len(evaluation.classes)

    def split():
        return Split(pick.choice(loaded.columns[-3:] or ["none"]), pick.choice([None, *PERIODS]))

    def filtered():
        chosen = split()
        return edits.filter_to(evaluation, chosen, pick.choice(list(rows_by_group(loaded, (), chosen))))

    def role():
        reading = with_role(loaded.reading, pick.choice(loaded.columns), pick.choice([None, None, *ROLES]))
        return edits.set_reading(evaluation, reading)

    rules = [Rule("f1"), Rule("cost"), Rule("recall", 0.7, guarantee=True), Rule("precision", 0.5), Rule("top", 30)]
    choices = [
        lambda: edits.set_threshold(evaluation, pick.random()),
        lambda: edits.set_rule(evaluation, pick.choice(rules)),
        lambda: edits.set_positive(evaluation, pick.choice(loaded.data.classes)),
        lambda: edits.set_lower_is_positive(evaluation, True),
        lambda: edits.set_count(evaluation, pick.randrange(size), pick.randrange(size), pick.randrange(99)),
        lambda: edits.change_terms(evaluation, costs=Cells(-1.5, 20.0, 0.1, 0.0)),
        lambda: edits.change_terms(evaluation, prevalence=pick.random(), population=pick.choice([None, 5000])),
        lambda: edits.change_terms(evaluation, negatives_kept=1 / 7),
        lambda: edits.change_terms(evaluation, beta=0.5, level=0.9),
        lambda: edits.change_view(evaluation, transposed=True, shares="row", order="size", bins=7, overlaid=True),
        lambda: edits.set_clinical(evaluation, on=True),
        lambda: edits.change_view(evaluation, margin=0.03),
        lambda: edits.change(evaluation, notes="it's\n$HOME", title='"50%" & ≥ 半分'),
        lambda: edits.change_terms(evaluation, interval_method="clopper-pearson"),
        lambda: edits.change_terms(evaluation, ratio_method="log"),
        lambda: edits.change_view(evaluation, numbers=pick.choice(["percent", "decimal"])),
        lambda: add_requirement(evaluation, pick.choice(["accuracy>=70%", "mcc.low>=-0.1", "accuracy.change<=0.02"])),
    ]
    if size == 2:
        choices.append(lambda: edits.set_metric(evaluation, pick.choice(["recall", "precision", "mcc"]), pick.random()))
    if size <= 10:  # a command does not spell out the counts of a larger scenario
        choices.append(lambda: scenarios.pin(evaluation, f"-scenario {pick.random()}"))
    if evaluation.has_rows:
        choices += [lambda: edits.change(evaluation, by=split()), filtered] * 2
    if evaluation.workspace.example == "weather":
        choices.append(lambda: edits.simulate(evaluation, separation=pick.random() * 3, cases=150))
    elif evaluation.has_rows:
        choices += [role, role, lambda: edits.leave_out(evaluation, pick.choice(loaded.data.classes))]
        choices += [
            lambda: rivals.toggle_model(evaluation, ModelColumns(predicted=pick.choice(loaded.columns))),
            lambda: rivals.toggle_model(evaluation, ModelColumns(scores=(pick.choice(loaded.columns),))),
            lambda: set_no_answer(evaluation, [pick.choice(loaded.data.classes)]),
        ]
    if isinstance(evaluation.workspace.source, FileSource):
        again = pick.choice([evaluation.workspace.source, FileSource.at(folder / "later.csv")])
        choices.append(lambda: rivals.add_files(evaluation, [OtherFile(again)]))
    if evaluation.workspace.comparing.files:
        choices.append(lambda: rivals.set_comparing(evaluation, unpaired=True))
    if names := loaded.label_names:
        choices += [lambda: edits.set_positive(evaluation, pick.choice([None, *names]))] * 6
    own_names = loaded.label_names or loaded.data.classes
    choices.append(lambda: edits.name_classes(evaluation, pick.sample(own_names, pick.choice([1, 2])), "a=b, c"))
    if "marker" in loaded.columns:
        choices += [
            lambda: edits.set_models(evaluation, ("score", "marker")),
            lambda: edits.set_weight(evaluation, pick.choice(["count", "score"])),
            lambda: edits.set_cluster(evaluation, "born"),
            lambda: edits.change(evaluation, test_set=FileSource.at(folder / "later.csv")),
        ]
    if TWO_CLASS_SCORES.covers(evaluation):
        choices += [
            lambda: edits.add_review(evaluation),
            lambda: edits.set_review(evaluation, pick.random()),
            lambda: edits.set_review_rule(evaluation, pick.choice([Rule("recall", 0.9), *rules[1:3]])),
            lambda: edits.set_review_budget(evaluation, pick.randrange(60)),
            lambda: set_per_day(evaluation, pick.choice(["500", "seen"])),
            lambda: edits.set_price(evaluation, pick.choice(OUTCOMES), Price(0.3, pick.choice([None, "marker"]))),
            lambda: edits.set_price(evaluation, "fn", Price(1.0, "marker")),
            lambda: edits.change_view(evaluation, unit="'$", in_money=True),
        ]
    for model in scored_models(evaluation)[1:2]:
        choices.append(lambda name=model.model_name: edits.set_own_threshold(evaluation, name, pick.random() * 20))
    return pick.choice(choices)()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_workspace_comes_back_as_the_same_numbers(folder, tmp_path, seed):
    pick = random.Random(seed)
    evaluation = first_evaluation(pick, folder)
    for _ in range(pick.randrange(16)):
        with suppress(InputError):
            following = prepared(random_edit(pick, evaluation, folder), evaluation.store)
            json_report(following)  # a compared model may be unable to meet the rule
            evaluation = following
    assert_comes_back(evaluation, tmp_path)
