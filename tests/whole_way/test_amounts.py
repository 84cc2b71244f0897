"""Amounts as people save them, and money as it is written."""

import re

import pytest

import evaldesk


def missed(tmp_path, amounts, separator=",", **options):
    """The positives are all missed, and have these amounts."""
    lines = [("label", "score", "amount"), *(("1", "0", f'"{amount}"') for amount in amounts)]
    lines.append(("0", "1", f'"{amounts[0]}"'))
    (tmp_path / "a.csv").write_text("\n".join(separator.join(line) for line in lines) + "\n", encoding="utf-8")
    found = evaldesk.evaluate(tmp_path / "a.csv", truth="label", score="score", cost="fn=amount", **options)
    return found.to_dict()["metrics"]["cost"]["value"]


@pytest.mark.parametrize(
    ("amounts", "separator", "total"),
    [
        (["1200.50", "3", "0"], ",", 1203.5),
        (["$1,200.50", "$3.00", "-$2.00"], ",", 1201.5),
        (["$1,200.50", "($200.25)", "3"], ",", 1003.25),
        (["1.200,50 €", "3,25 €"], ";", 1203.75),
        (["EUR 12.5", "7.5 EUR"], ",", 20),
        (["1,200円", "３００円", "1,000,000円"], ",", 1_001_500),
        (["¥1,200", "￥300", "¥2,000,000"], ",", 2_001_500),
        ([" 12 ", "1e3"], ",", 1012),
    ],
)
def test_amounts_are_read_as_they_are_written(tmp_path, amounts, separator, total):
    assert missed(tmp_path, amounts, separator) == total


@pytest.mark.parametrize(
    ("amount", "words"),
    [("", "missing"), ("ten", "“ten” is no amount"), ("inf", "no amount"), ("1e300", "no amount"), ("€5", "currency")],
)
def test_a_bad_amount_is_refused_by_its_line(tmp_path, amount, words):
    with pytest.raises(evaldesk.InputError, match=f"[Ll]ine 4.*amount.*{words}"):
        missed(tmp_path, ["$5", "$6", amount, "$7"])


def test_a_row_that_is_skipped_needs_no_amount(tmp_path):
    (tmp_path / "a.csv").write_text("label,score,amount\n1,0.1,5\n,0.2,\n1,0.3,7\n0,0.9,1\n")
    assert evaldesk.evaluate(tmp_path / "a.csv", cost="fn=amount").to_dict()["metrics"]["cost"]["value"] == 12


@pytest.mark.parametrize("name", ["order total", "a*b", "price, net", "2x", "金額"])
def test_any_column_can_be_the_amount(name):
    columns = {"label": [1, 0], "score": [0.1, 0.9], name: [5, 7]}
    found = evaldesk.evaluate(columns, cost={"fn": name, "fp": f"10*{name}"}).to_dict()
    assert found["metrics"]["cost"]["value"] == 75


@pytest.mark.parametrize(("unit", "written"), [("$", "$1,234,567"), ("EUR", "1,234,567 EUR"), ("円", "1,234,567円")])
def test_money_reads_as_money(unit, written):
    columns = {"label": [1, 0], "score": [0.1, 0.2], "amount": [1_234_567, 1]}
    text = str(evaldesk.evaluate(columns, cost="fn=amount", unit=unit)).replace("\N{NO-BREAK SPACE}", " ")
    assert f"The total cost is {written} " in text
    assert re.search(f"Money missed +{re.escape(written)} ", text)
