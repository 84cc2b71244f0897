import csv
import json
import re
import shutil
import subprocess

import numpy as np
import pytest

from evaldesk import messages
from evaldesk.errors import InputError
from evaldesk.export import outputs
from evaldesk.export.figures.style import FigureStyle
from evaldesk.export.reports.printout import printout
from evaldesk.export.tables import as_text
from evaldesk.present import catalog
from evaldesk.present.tables.matrix import matrix_table
from tests.evaluations import evaluated
from tests.export.samples import HOSTILE, csv_rows, diagonal, having, write_scores

MATRICES = {
    "plain": {"counts": "95,7;5,300"},
    "positive against the words": {"counts": "95,7;5,30", "classes": "no,yes"},
    "zero is positive": {"counts": "95,7;5,30", "classes": "0,1"},
    "transposed": {"counts": "95,7;5,30", "classes": "cat,dog", "transposed": True},
    "japanese": {"counts": "95,7;5,30", "classes": "健康,病気"},
    "what-if": {"example": "cats-dogs", "what_if": "400,100;50,450", "transposed": True},
    "hostile": {"counts": "95,7;5,30", "classes": ["=1+1", "@a"]},
    "quoted": {"counts": "95,7;5,30", "classes": ['say "a", b', "-x;y"]},
    "many hostile": {"counts": np.arange(36).reshape(6, 6).tolist(), "classes": HOSTILE, "transposed": True},
    "named like axes": {"counts": "95,7;5,30", "classes": "true cat,true dog"},
    "named like totals": {"counts": "1,2,3;4,5,6;7,8,9", "classes": "None,Partial,Total"},
    "against the rest": {"counts": "1,2,3;4,5,6;7,8,9", "positive": "1"},
    "huge": {"counts": [[10**15, 999_999_999_999_999], [3, 10**15]]},
    "with everything": {"example": "breast-cancer", "cost": "fn=9", "pick": "f1", "scenario": "a=0.3", "notes": "1,2"},
    "ten classes": {"example": "digits"},
    "empty": {"counts": "0,0;0,0"},
}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".md"])
@pytest.mark.parametrize("options", MATRICES.values(), ids=MATRICES)
def test_an_exported_matrix_opens_again_alone_or_in_a_report(tmp_path, options, suffix):
    evaluation, language = evaluated(**options), "ja" if options is MATRICES["japanese"] else "en"
    with messages.speaking(language):
        outputs.write_table(evaluation, "matrix", tmp_path / f"matrix{suffix}")
        outputs.write_report(evaluation, tmp_path / f"report{suffix}")
    for path in tmp_path.iterdir():
        again = evaluated(path)
        assert (again.matrix, again.positive_label) == (evaluation.matrix, evaluation.positive_label)
        assert not again.loaded.notices


@pytest.mark.parametrize("separator", ",;\t")
def test_a_report_opens_again_after_a_spreadsheet_has_saved_it(tmp_path, separator):
    evaluation, path = evaluated(counts="95,7;5,30"), tmp_path / "report.csv"
    outputs.write_report(evaluation, path)
    rows = csv_rows(path)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(row + [""] * (8 - len(row)) for row in rows)
    assert evaluated(path).matrix == evaluation.matrix


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("suffix", [".txt", ".tex", ".html"])
def test_a_report_for_reading_is_not_taken_for_data(tmp_path, language, suffix):
    with messages.speaking(language):
        outputs.write_report(evaluated(counts="95,7;5,30"), tmp_path / f"report{suffix}")
    with pytest.raises(InputError, match="CSV"):
        evaluated(tmp_path / f"report{suffix}")


def test_csv_is_marked_for_excel_and_runs_no_formula(tmp_path):
    outputs.write_table(diagonal(8, [*HOSTILE, "猫", "-1"]), "matrix", tmp_path / "m.csv")
    assert (tmp_path / "m.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    names = [row[0] for row in csv_rows(tmp_path / "m.csv")[1:-1]]
    assert names == ["<=50K", "<b>x</b>", "'=1+1", "'@a", "$5_a$", "a|b", "猫", "-1"]


@pytest.mark.parametrize("suffix", [".csv", ".md", ".tex", ".json"])
def test_a_table_has_its_numbers_and_its_basis(tmp_path, suffix):
    evaluation, path = evaluated(example="cats-dogs", what_if="300,100;50,450"), tmp_path / f"metrics{suffix}"
    outputs.write_table(evaluation, "metrics", path)
    text = path.read_text(encoding="utf-8-sig")
    for_people = {".md": "85.7% (81.7–89.0), 300/350", ".tex": r"85.7\% (81.7–89.0), 300/350"}
    assert for_people.get(suffix, "0.857") in text
    assert "Simulated data · What-if" in text
    if suffix == ".json":
        assert json.loads(text)["rows"][0][:2] == ["Precision", 300 / 350]


def test_markdown_keeps_text_literal():
    table = as_text.markdown(matrix_table(diagonal(6, HOSTILE)))
    cells = re.split(r"(?<!\\)\|", table.splitlines()[0])[2:-2]
    assert [re.sub(r"\\(.)", r"\1", cell.strip()) for cell in cells] == HOSTILE
    assert not re.search(r"(?<!\\)[<$_]", table)
    text = printout(evaluated(counts="1,2;3,4", notes="- one\n2. two\n# three"), "markdown")
    assert text.endswith("\\- one\n\n2\\. two\n\n\\# three\n")


def test_latex_escapes_and_says_what_japanese_needs():
    text = as_text.latex(matrix_table(diagonal(3, ["$5_a$", "a|b", "50% & up"])))
    assert r"\$5\_a\$ & a\textbar{}b & 50\% \& up" in text and "luatexja" not in text
    assert "luatexja" in as_text.latex(matrix_table(diagonal(2, ["猫", "犬"])))


@pytest.mark.parametrize(
    ("language", "program", "package"), [("en", "pdflatex", "booktabs"), ("ja", "lualatex", "luatexja")]
)
def test_latex_compiles_and_stays_on_the_page(tmp_path, language, program, package):
    if not shutil.which(program) or subprocess.run(["kpsewhich", f"{package}.sty"], capture_output=True).returncode:
        pytest.skip(f"needs {program} and {package}")
    odd = [*HOSTILE, "[1]", "*a", "\\x{", "~^#", '!`"', "a--b"]
    states = [
        evaluated(example="breast-cancer", cost="fn=20,fp=1", prevalence=0.01, scenario="x=0.7"),
        evaluated(counts="95,0;5,0", metrics="clinical"),
        evaluated(example="digits"),
        diagonal(12, odd),
        diagonal(45),
    ]
    with messages.speaking(language):
        body = "\\clearpage\n".join(printout(evaluation, "latex") for evaluation in states)
    document = (
        f"\\documentclass{{article}}\\usepackage{{booktabs,{package}}}\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
    command = [program, "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.findall(r"Overfull.*|Float too large.*", done.stdout)
    assert ("luatexja" in body) == (language == "ja")


def test_every_threshold_gives_its_counts_back(tmp_path):
    source = write_scores(tmp_path / "scores.csv")
    outputs.write_table(evaluated(source, score="score", cost="fn=3"), "thresholds", tmp_path / "all.csv")
    header, *rows = csv_rows(tmp_path / "all.csv")
    assert len(rows) == len({row[1] for row in csv_rows(source)[1:]}) + 1
    assert rows[0][header.index("precision")] == ""
    assert all(np.isfinite(float(cell)) for row in rows for cell in row if cell)
    for row in rows[::10]:
        evaluation = evaluated(source, score="score", threshold=row[0])
        assert list(evaluation.matrix.cells) == [int(cell) for cell in row[1:5]]
        assert float(row[header.index("cost")]) == 3 * evaluation.matrix.cells.fn


@pytest.mark.parametrize("name", catalog.FIGURES)
def test_a_figures_points_have_no_nan(tmp_path, name):
    evaluation = having(name)
    outputs.write_figure(evaluation, name, tmp_path / "points.csv", FigureStyle())
    header, *rows = csv_rows(tmp_path / "points.csv")
    assert rows and all(header) and not {"nan", "inf", "-inf"} & {cell.lower() for row in rows for cell in row}


def test_a_histograms_bars_are_in_scores_and_hold_every_row(tmp_path):
    evaluation = evaluated(example="cats-dogs", histogram="logit")
    outputs.write_figure(evaluation, "histogram", tmp_path / "bars.csv", FigureStyle())
    header, *rows = csv_rows(tmp_path / "bars.csv")
    assert header == ["from", "to", "count", "series", "basis"]
    assert all(0 <= float(row[0]) <= float(row[1]) <= 1 for row in rows)
    assert {cell: sum(int(row[2]) for row in rows if row[3] == cell) for cell in evaluation.matrix.cells._fields} == (
        evaluation.matrix.cells._asdict()
    )
