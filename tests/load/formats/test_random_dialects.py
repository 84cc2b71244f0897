"""Tables written in random dialects read back as the same numbers, and survive being mangled."""

import csv
import io
import random

import pytest

from evaldesk.load.formats.text import delimited

WESTERN = (["utf-8", "utf-8-sig", "utf-16", "cp1252"], "Résultats de l’essai", ["café", "naïve", "a b"])
JAPANESE = (["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"], "検証の結果", ["東京", "表示", "大阪 市"])
LANGUAGES = [
    (
        *WESTERN,
        ["label", "y_true", "Actual"],
        ["score", "prob", "Probability"],
        [("0", "1"), ("no", "yes"), ("-1", "1")],
    ),
    (*JAPANESE, ["正解", "正解ラベル"], ["スコア", "予測確率"], [("0", "1"), ("陰性", "陽性"), ("FALSE", "TRUE")]),
]


def random_file(seed):
    chance = random.Random(seed)
    encodings, title, notes, truth_names, score_names, vocabularies = chance.choice(LANGUAGES)
    separator, classes = chance.choice(",;\t| "), chance.choice(vocabularies)
    decimal, style = chance.choice("..,"), chance.choice(["{}", "{:.3e}", "{:.1%}", "{:.4f}"])
    truth = [1, 0] + [int(chance.random() < 0.4) for _ in range(chance.choice([4, 30, 900]))]
    truth = sorted(truth) if chance.random() < 0.3 else truth
    scores = [chance.randrange(1, 1000) / 1000 for _ in truth]
    spell = chance.choice([str, str, lambda label: chance.choice([label, label.upper()])])
    columns = {
        chance.choice(truth_names): [spell(classes[value]) for value in truth],
        chance.choice(score_names): [style.format(score).replace(".", decimal) for score in scores],
    }
    if chance.random() < 0.5:
        columns["id"] = [str(number) for number in range(len(truth))]
    if chance.random() < 0.5:
        odd = notes + ([] if separator == " " else ['say "hi"', "one\ntwo", "a,b;c|d", ""])
        columns["note"] = [chance.choice(odd) for _ in truth]
    names = chance.sample(list(columns), len(columns))
    rows = [names, *map(list, zip(*(columns[name] for name in names), strict=True))]
    if separator != " " and chance.random() < 0.2:
        rows = [["", *row] for row in rows]
    if separator != " " and chance.random() < 0.2:
        rows = [[f" {cell} " for cell in row] for row in rows]
    for _ in range(chance.choice([0, 0, 3])):
        rows.insert(chance.randrange(len(rows) + 1), [])
    rows = (
        chance.choice([[], [], [[title], []], [["# seed 1"]]]) + rows + chance.choice([[], [], [[], ["Total", "12"]]])
    )
    text = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    content = text.getvalue().removesuffix(chance.choice(["", "\n"])).replace("\n", chance.choice(["\n", "\r\n", "\r"]))
    return content.encode(chance.choice(encodings)), truth, scores


@pytest.mark.parametrize("seed", range(60))
def test_the_same_numbers_come_back(seed, read, judged, monkeypatch):
    monkeypatch.setattr(delimited, "SMALL_FILE", 2**12)
    content, truth, scores = random_file(seed)
    loaded = read(content)
    assert judged(loaded) == (truth, scores)
    assert not loaded.skipped


@pytest.mark.parametrize("seed", range(15))
def test_mangled_text_raises_only_input_errors(seed, mangled):
    mangled(random_file(seed)[0][:600], rounds=6)


@pytest.mark.parametrize(
    "text", [b"actual,0,1,All\n0,5,2,7\n1,1,4,5\nAll,6,6,12\n", b"TP,FN,FP,TN\n1,2,3,4\n", b"5,2\n1,4\n"]
)
def test_mangled_matrices_raise_only_input_errors(text, mangled):
    mangled(text, rounds=15)
