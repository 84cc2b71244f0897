"""The Japanese catalog against the source. To mend a failure, run packaging/translations.py and fill in ja.po."""

import re
import runpy
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest

from evaldesk.load.matrices.axes import MatrixSide, axis_title, says_positive_first
from evaldesk.messages import Message, counted, speaking

ROOT = Path(__file__).parents[2]
script = SimpleNamespace(**runpy.run_path(str(ROOT / "packaging" / "translations.py")))

FIXED_TERMS = {
    "Confusion matrix": "混同行列",
    "Precision": "適合率",
    "Recall": "再現率",
    "Accuracy": "正解率",
    "F1": "F値",
    "True positive": "真陽性",
    "False negative": "偽陰性",
    "False positive": "偽陽性",
    "True negative": "真陰性",
    "Threshold": "しきい値",
    "Sensitivity": "感度",
    "Specificity": "特異度",
    "PPV": "陽性的中率",
    "NPV": "陰性的中率",
    "positive": "陽性",
    "negative": "陰性",
    "Actual": "実際",
    "Predicted": "予測",
    "Total": "合計",
    "positive first": "陽性が先",
}


def placeholders(template):
    return {tuple(field) for _, *field in Formatter().parse(template) if field[0] is not None}


@pytest.fixture(scope="module")
def source():
    return {
        (f"{path.relative_to(ROOT)}:{line}", *templates)
        for path in script.PACKAGE.rglob("*.py")
        for line, _, templates in script.calls(path.read_bytes())
    }


@pytest.fixture(scope="module")
def entries():
    return script.read()


@pytest.fixture(scope="module")
def japanese(entries):
    return {english: text for english, entry in entries.items() if (text := script.first(entry.string))}


def test_every_template_is_a_literal(source):
    assert [place for place, *templates in source if None in templates] == []


@pytest.mark.parametrize(
    "code", ["tr(name)", 'msg(f"{n}")', 'tr("a" if n else "b")', 'counted("a", b, 2)', 'messages.tr("a" + b)', "tr()"]
)
def test_a_template_that_is_no_literal_is_noticed(code):
    ((_, _, templates),) = script.calls(code)
    assert None in templates


def test_every_string_is_translated(source, japanese):
    assert {english for _, english, *_ in source} - japanese.keys() == set()


def test_no_translation_is_fuzzy(entries):
    assert [english for english, entry in entries.items() if entry.fuzzy] == []


def test_no_entry_is_dead(source, entries):
    assert entries.keys() - {english for _, english, *_ in source} == set()


def test_placeholders_are_kept(source, japanese):
    differing = [
        (place, japanese[templates[0]])
        for place, *templates in source
        if templates[0] in japanese and placeholders(japanese[templates[0]]) != placeholders(" ".join(templates))
    ]
    assert differing == []


@pytest.mark.parametrize("pattern", [r"--[a-z][a-z-]*", r"&\w"], ids=["options", "access keys"])
def test_what_is_typed_is_kept(japanese, pattern):
    def found(text):
        return set(re.findall(pattern, text.lower()))

    assert [text for english, text in japanese.items() if found(english) != found(text)] == []


def test_the_fixed_terms(japanese):
    assert {english: japanese.get(english) for english in FIXED_TERMS} == FIXED_TERMS


def test_no_rival_term_or_english_quotation_mark_is_used(japanese):
    assert [text for text in japanese.values() if re.search("混合行列|精度|閾値|[“”]", text)] == []


def test_the_words_around_an_exported_matrix_are_read_back(japanese):
    assert axis_title(japanese["Actual"]) is MatrixSide.ACTUAL
    assert axis_title(japanese["Predicted"]) is MatrixSide.PREDICTED
    assert says_positive_first(f"; {japanese['positive first']}")


def test_the_catalog_is_the_one_in_use():
    with speaking("ja"):
        assert str(Message("Precision")) == "適合率"
        assert str(counted("{n:,} row", "{n:,} rows", 1200)) == "1,200件"


def test_the_script_keeps_translations_adds_new_strings_and_drops_dead_ones(tmp_path):
    package, path = tmp_path / "package", tmp_path / "ja.po"
    package.mkdir()
    code = 'tr("kept")\nmsg("95% of " "it")\ncounted("{n} cat", "{n} cats", 2)\nf"{tr(\'unsure\')}!"\n'
    (package / "module.py").write_text(code, encoding="utf-8")
    old = 'msgid "dead"\nmsgstr "旧"\n\nmsgid "kept"\nmsgstr "残"\n\n#, fuzzy\nmsgid "unsure"\nmsgstr "仮"\n'
    path.write_text(script.HEADER + old, encoding="utf-8")

    def update():
        catalog = script.merged(script.read(path), package)
        script.write(catalog, path)
        return [script.first(entry.id) for entry in script.unfinished(catalog)], path.read_text(encoding="utf-8")

    left, written = update()
    assert left == ["95% of it", "{n} cat", "unsure"]
    assert '#: package/module.py\nmsgid "kept"\nmsgstr "残"\n' in written
    assert "dead" not in written
    assert update() == (left, written)
