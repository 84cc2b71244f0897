import hashlib
import io
import re
from html.parser import HTMLParser

import openpyxl
import pytest

from evaldesk.export.reports import html, pdf
from evaldesk.export.tables.workbook import report_workbook
from evaldesk.messages import speaking
from evaldesk.present.report import appendix, first_page
from tests.evaluations import TWO_LABELS, evaluated
from tests.export.samples import HOSTILE, diagonal, pdf_font_types, pdf_pages, write_scores

NOTES = '<script>alert(1)</script> {{ 7 * 7 }}\n=SUM(A1) costs $5_a$\n#panic("x") *a* _b_ // c \\u{41} ] @d'
TITLE = "= #lorem(9) <i>&amp;"


class Page(HTMLParser):
    def __init__(self, evaluation, **how):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.source = html.render(evaluation, **how).data.decode()
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


def pages_of(evaluation, **how):
    return pdf_pages(pdf.render(evaluation, **how).data)


@pytest.fixture(scope="module")
def evaluation(tmp_path_factory):
    path = write_scores(tmp_path_factory.mktemp("private") / "a&b.csv", ("<b>x</b>", "=1+1"))
    settings = {"by": "site", "cost": "fn=3,fp=1", "notes": NOTES, "scenario": {"<r>a</r>": 0.7}, "prevalence": 0.1}
    settings |= {"report_title": TITLE, "require": ["recall>=0.01", "mcc>=1"]}
    return evaluated(path, truth="label", score=["score", "it's $other"], positive="<b>x</b>", **settings)


def expected_texts(evaluation):
    digest = hashlib.sha256(evaluation.workspace.source.path.read_bytes()).hexdigest()
    own = [*HOSTILE, *NOTES.splitlines(), TITLE, "<r>a</r>", "recall>=0.01", "mcc>=1"]
    return [*own, digest, "Restated for a prevalence of 10%", "evaldesk report"]


def test_the_html_holds_everything_and_needs_nothing(evaluation):
    page = Page(evaluation)
    text = "".join(page.texts)
    assert [each for each in expected_texts(evaluation) if each not in text] == []
    assert f"{evaluation.value('mcc').value:.3f}" in map(str.strip, page.texts)
    assert page.tags.count("svg") == 12
    assert not {"script", "link", "img", "b", "r", "i"} & set(page.tags)
    assert "http:" not in page.source and "https:" not in page.source and "private" not in page.source
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:url\(|href=")#([\w-]+)', page.source)) <= set(ids)


def test_the_pdf_holds_everything_on_numbered_pages(evaluation):
    pages = pages_of(evaluation)
    assert [each for each in expected_texts(evaluation) if each not in "".join(pages)] == []
    assert f"{evaluation.value('mcc').value:.3f}" in pages[0]
    for number, page in enumerate(pages, 1):
        assert re.search(rf"\b{number} ?/ ?{len(pages)}\b", page) and "Restated" in page


def test_the_workbook_holds_numbers_and_no_formula(evaluation):
    book = openpyxl.load_workbook(io.BytesIO(report_workbook(evaluation)))
    tables = ["Confusion matrix", "Metrics", "Requirements", "Scenarios", "Models", "Changes", "Groups"]
    assert book.sheetnames == [*tables, "About"]
    cells = [cell for sheet in book for row in sheet for cell in row if cell.value is not None]
    assert {cell.data_type for cell in cells} == {"s", "n"} and not any(cell.hyperlink for cell in cells)
    text = "\n".join(str(cell.value) for cell in cells)
    assert [each for each in expected_texts(evaluation) if each not in text] == []
    values = {row[0]: row[1] for row in book["Metrics"].values}
    assert values["MCC"] == pytest.approx(evaluation.value("mcc").value, rel=1e-15)
    assert book["Confusion matrix"]["C2"].value == evaluation.matrix.cells.fn


def test_a_long_table_goes_on_under_its_header_and_a_large_matrix_is_only_a_figure():
    evaluation = diagonal(60)  # more than a page, and less than two, in any font
    assert appendix(evaluation).command == "evaldesk report workspace.evaldesk"
    assert Page(evaluation).tags.count("td") < 60 * 10
    pages = pages_of(evaluation)
    assert sum("Support" in page for page in pages) == 2
    assert len(re.findall(r"^ *\d+ +(?:[\d.%]+ +\(.*?\) +){3}\d+$", "\n".join(pages), re.MULTILINE)) == 60


@pytest.mark.parametrize("counts", ["0,0;0,0", "0,0,0;0,0,0;0,0,0"])
def test_an_empty_table_has_a_report(counts):
    evaluation = evaluated(counts=counts)
    assert "No value for" in "".join(Page(evaluation).texts)
    assert "No value for" in pages_of(evaluation)[0]


def flat(page):
    return " ".join(page.split())


def test_the_first_page_stands_alone(payments):
    own = {"report_title": "March review", "notes": "For the board.", "scenario": {"today": 0.5}}
    evaluation = evaluated(payments.path, score="score", threshold=0.4, require="recall>=0.99", **own)
    (tp, fn), (fp, tn) = payments.matrix(0.4)
    (old_tp, _), _ = payments.matrix(0.5)
    (alone,) = pages_of(evaluation, with_appendix=False)
    said = [
        "March review",
        "For the board.",
        "when its score is ≥ 0.4.",
        f"It catches {tp} of the {tp + fn} cases of “1” and misses {fn},",
        f"and wrongly flags {fp} of the {fp + tn} others.",
        f"Against “today”, that is +{tp - old_tp} caught",
        "Required, and not met: recall>=0.99",
        "Caveat",
        f"FN {fn}",
        f"{tp / (tp + fn):.1%}",
    ]
    page = Page(evaluation, with_appendix=False)
    for text in (alone, pages_of(evaluation)[0], " ".join(page.texts)):
        assert [each for each in said if each not in flat(text)] == []
        assert "Methods" not in text
    assert page.tags.count("svg") == 2


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    "options",
    [
        {"example": "payments", "cost": "fn=amount,fp=1,review=1", "pick": "cost", "review": "cost", "per_day": "date"},
        {"example": "breast-cancer", "clinical": True, "pick": "youden", "notes": "Long enough. " * 55},
        {"example": "digits", "threshold": 0.8},
        TWO_LABELS,
        {"counts": "0,5;0,95", "prevalence": 0.01},
    ],
    ids=["policy", "clinical", "classes", "labels", "counts"],
)
def test_the_first_page_is_one_page_with_no_type_3_font(options, language):
    with speaking(language):
        data = pdf.render(evaluated(**options), with_appendix=False).data
    assert len(pdf_pages(data)) == 1
    assert "Type 3" not in pdf_font_types(data)


def test_a_whole_japanese_report_is_real_text():
    with speaking("ja"):
        rendered = pdf.render(evaluated(example="breast-cancer", rename="malignant=悪性", pick="f1"))
    if rendered.advice:
        pytest.skip("no Japanese font is installed")
    assert "Type 3" not in pdf_font_types(rendered.data)
    assert all(words in "".join(pdf_pages(rendered.data)) for words in ("悪性", "混同行列", "付録"))


def test_long_notes_are_all_there_and_leave_the_first_page_whole():
    notes = "\n".join(f"Point {number}." for number in range(120))
    first, *others = pages_of(evaluated(counts="95,7;5,30", notes=notes), with_appendix=False)
    assert "The notes follow" in first and "Accuracy" in first
    assert re.findall(r"Point \d+\.", "".join(others)) == notes.splitlines()


def test_metrics_that_are_undefined_or_were_not_asked_for_have_no_row():
    evaluation = evaluated(counts="0,5;0,95", metrics="precision,recall,specificity")
    text = flat("".join(pages_of(evaluation)))
    assert "No value for Precision" in text and "Specificity 100.0%" in text
    assert not re.search("undefined|kappa|Balanced accuracy|Brier", text)


def test_a_thousand_classes_have_a_report():
    pages = pages_of(diagonal(1000))
    assert "1,000 classes" in flat(pages[0])
    assert len(re.findall(r"^ *\d+ +(?:[\d.%]+ +\(.*?\) +){3}\d+$", "\n".join(pages), re.MULTILINE)) == 1000


def test_a_verdict_on_another_model_than_the_pages_says_whose_it_is(payments):
    evaluation = evaluated(payments.path, score=["score", "challenger"], require="recall>=0.5")
    assert "They judge the model “challenger”, and not “score”." in flat(pages_of(evaluation, with_appendix=False)[0])


def test_a_warning_about_a_metric_that_is_not_on_show_waits_for_the_appendix():
    on_show, hidden = (evaluated(counts="15,5;50,940", metrics=keys) for keys in ("accuracy", "recall"))
    assert ["Accuracy misleads" in page for page in pages_of(on_show)[:2]] == [True, False]
    assert ["Accuracy misleads" in page for page in pages_of(hidden)[:2]] == [False, True]
    assert ["".join(Page(each).texts).count("Accuracy misleads") for each in (on_show, hidden)] == [1, 1]


def test_headings_with_no_spaces_do_not_run_together(payments):
    evaluation = evaluated(truth=payments.truth, score={"the_old_model": payments.old, "the_new_model": payments.new})
    assert re.search(r"Metric +the_old_model +the_new_model", "".join(pages_of(evaluation)))


def test_the_first_page_has_the_test_sets_result(payments, tmp_path):
    (tmp_path / "test.csv").write_text("label,score\n" + "1,0.1\n" * 9 + "1,0.9\n0,0.2\n")
    evaluation = evaluated(payments.path, score="score", test_set=tmp_path / "test.csv", require="recall>=0.5")
    (page,) = map(flat, pages_of(evaluation, with_appendix=False))
    assert re.search(r"On the 11 rows of the test set “test.csv”.*Recall 10.0% \(1.8–40.4\)", page)
    assert "The test set is not judged." in page


def test_a_restated_cost_says_so_before_it_is_given():
    page = flat(pages_of(evaluated(counts="40,10;25,125", cost="fn=100", prevalence=0.01), with_appendix=False)[0])
    assert "and not for the matrix's counts. The total cost is 40 for 200 rows" in page


def test_the_caveat_counts_all_the_further_warnings_of_the_appendix():
    evaluation = evaluated(counts="3,2;50,940", metrics="recall")
    assert len(appendix(evaluation).warnings) == 2
    assert "Further warnings in the full report: 1." in flat(pages_of(evaluation)[0])


@pytest.mark.parametrize(("only", "has_cost"), [(None, True), ("site=north", False)])
def test_the_test_sets_cost_is_told_only_where_it_is_for_as_many_cases(payments, only, has_cost):
    given = {"score": "score", "test_set": payments.path, "cost": "fn=9", "per_day": 100, "only": only}
    (told,) = (each for each in first_page(evaluated(payments.path, **given)).outcome if "test set" in each)
    assert ("Cost" in told) == has_cost
