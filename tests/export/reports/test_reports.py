import hashlib
import io
import re
import shlex
from html.parser import HTMLParser

import openpyxl
import pytest

from evaldesk.export.reports import html, pdf
from evaldesk.export.tables.workbook import report_workbook
from evaldesk.present.report import report_of
from tests.evaluations import evaluated
from tests.export.samples import HOSTILE, diagonal, pdf_pages, write_scores

NOTES = "<script>alert(1)</script> {{ 7 * 7 }}\n=SUM(A1) costs $5_a$"


class Page(HTMLParser):
    def __init__(self, evaluation):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.source = html.render(report_of(evaluation), evaluation).data.decode()
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


def pages_of(evaluation):
    return pdf_pages(pdf.render(report_of(evaluation), evaluation).data)


@pytest.fixture(scope="module")
def evaluation(tmp_path_factory):
    path = write_scores(tmp_path_factory.mktemp("private") / "a&b.csv", ("<b>x</b>", "=1+1"))
    settings = {"by": "site", "cost": "fn=3,fp=1", "notes": NOTES, "scenario": {"<r>a</r>": 0.7}, "prevalence": 0.1}
    return evaluated(path, truth="label", score=["score", "it's $other"], positive="<b>x</b>", **settings)


def expected_texts(evaluation):
    digest = hashlib.sha256(evaluation.workspace.source.path.read_bytes()).hexdigest()
    return [*HOSTILE, *NOTES.splitlines(), "<r>a</r>", digest, "Restated for a prevalence of 10%", "evaldesk report"]


def test_the_html_holds_everything_and_needs_nothing(evaluation):
    page = Page(evaluation)
    text = "".join(page.texts)
    assert [each for each in expected_texts(evaluation) if each not in text] == []
    assert f"{evaluation.value('mcc').value:.3f}" in page.texts
    assert page.tags.count("svg") == len(report_of(evaluation).figures) == 12
    assert not {"script", "link", "img", "b", "r"} & set(page.tags)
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
    book = openpyxl.load_workbook(io.BytesIO(report_workbook(report_of(evaluation))))
    assert book.sheetnames == ["Confusion matrix", "Metrics", "Scenarios", "Models", "Changes", "Groups", "About"]
    cells = [cell for sheet in book for row in sheet for cell in row if cell.value is not None]
    assert {cell.data_type for cell in cells} == {"s", "n"} and not any(cell.hyperlink for cell in cells)
    text = "\n".join(str(cell.value) for cell in cells)
    assert [each for each in expected_texts(evaluation) if each not in text] == []
    values = {row[0]: row[1] for row in book["Metrics"].values}
    assert values["MCC"] == pytest.approx(evaluation.value("mcc").value, rel=1e-15)
    assert book["Confusion matrix"]["C2"].value == evaluation.matrix.cells.fn


def test_a_long_table_goes_on_under_its_header_and_a_large_matrix_is_only_a_figure():
    evaluation = diagonal(45)
    assert report_of(evaluation).command == "evaldesk report workspace.evaldesk"
    assert Page(evaluation).tags.count("td") < 45 * 10
    pages = pages_of(evaluation)
    assert sum("Support" in page for page in pages) == 2
    assert len(re.findall(r"^ *\d+ +(?:[\d.]+ \(.*?\) +){3}\d+$", "\n".join(pages), re.MULTILINE)) == 45


@pytest.mark.parametrize("counts", ["0,0;0,0", "0,0,0;0,0,0;0,0,0"])
def test_an_empty_table_has_a_report(counts):
    evaluation = evaluated(counts=counts)
    assert "undefined" in Page(evaluation).texts
    assert "undefined" in pages_of(evaluation)[0]


def test_a_command_still_runs_when_copied_from_the_page():
    words = ["evaldesk", "report", "--counts", "1,2;" * 60, "--classes", "it's " * 20, "--by", "地域" * 40, "-x"]
    lines = pdf.continued(shlex.join(words), 50)
    assert max(map(len, lines.splitlines())) <= 52
    assert shlex.split(lines.replace("\\\n", "")) == words
