import io
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from matplotlib import font_manager
from PIL import Image

import evaldesk
from evaldesk.errors import InputError
from evaldesk.export.figures.images import render
from evaldesk.export.figures.style import FigureStyle
from evaldesk.export.reports import pdf
from evaldesk.export.wrapping import wrap
from evaldesk.present.catalog import FIGURES
from tests.evaluations import evaluated
from tests.export.samples import HOSTILE, diagonal, having, pdf_font_types, pdf_pages, svg_texts

USUAL = FigureStyle()
ROUGH = FigureStyle(dpi=60)


def picture(name, evaluation, style):
    return Image.open(io.BytesIO(render(name, evaluation, style, "png").data))


def japanese():
    return evaluated(counts="95,7;5,300", classes="陽性,陰性")


@pytest.fixture
def bundled_fonts_listed(monkeypatch):
    """As if matplotlib had made its list before any other font was installed."""
    own = [each for each in font_manager.fontManager.ttflist if each.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)


@pytest.mark.parametrize("name", FIGURES)
def test_every_figure_is_drawn_in_grey_and_within_its_edges(name):
    evaluation = having(name, threshold=0.4)
    pixels = np.asarray(picture(name, evaluation, replace(ROUGH, width=89, grey=True)).convert("RGB"))
    assert (pixels == pixels[..., :1]).all()
    assert pixels.min() < 100
    assert all((edge == 255).all() for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]))


def test_the_size_is_the_one_asked_for():
    evaluation, style = evaluated(example="cats-dogs"), FigureStyle(89, 61)
    image = picture("histogram", evaluation, style)
    assert image.size == (1051, 720)
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    box = re.search(rb"/MediaBox ?\[ ?0 0 ([\d.]+) ([\d.]+)", render("roc", evaluation, style, "pdf").data)
    assert [float(side) * 25.4 / 72 for side in box.groups()] == pytest.approx([89, 61])


def test_vector_figures_hold_their_numbers_as_text():
    evaluation = evaluated(example="cats-dogs")
    svg, pdf = (render("histogram", evaluation, USUAL, form).data for form in ("svg", "pdf"))
    labels = {f"{cell.upper()} {count}" for cell, count in evaluation.matrix.cells._asdict().items()}
    assert labels <= set(svg_texts(svg))
    assert b"<image" not in svg and not re.search(rb"/Subtype ?/Image", pdf)
    page = pdf_pages(pdf)[0]
    assert all(label in page for label in labels)


def test_the_basis_shows_without_a_title():
    evaluation = evaluated(example="cats-dogs", what_if="400,100;50,450", prevalence=0.01)
    text = " ".join(svg_texts(render("pr", evaluation, FigureStyle(title=""), "svg").data))
    assert "Simulated data · What-if: typed counts · Restated for a prevalence of 1%" in text
    assert "Precision–recall" not in text


def test_text_stays_text():
    evaluation, style = diagonal(6, HOSTILE), FigureStyle(title="$\\frac{$ \x01&")
    assert {*HOSTILE, "$\\frac{$  &"} <= set(svg_texts(render("matrix", evaluation, style, "svg").data))
    page = pdf_pages(render("matrix", evaluation, style, "pdf").data)[0]
    assert all(name in page for name in HOSTILE)


def test_a_hundred_classes_are_all_named():
    names = [f"breed {index}" for index in range(100)]
    texts = svg_texts(render("matrix", diagonal(100, names), USUAL, "svg").data)
    assert all(texts.count(name) == 2 for name in names)


def test_a_crowded_heat_map_is_a_sharp_image():
    evaluation = evaluated(counts=np.random.default_rng(0).integers(1, 9, (60, 60)).tolist())
    assert b"image-rendering:pixelated" in render("matrix", evaluation, USUAL, "svg").data


def test_a_legend_leaves_the_plot_rather_than_hide_a_curve():
    def is_in_the_plot(models):
        scores = {f"the model that is number {index}": np.linspace(1, 0, 90) ** (index + 1) for index in range(models)}
        (axes,) = evaldesk.evaluate(truth=[1] * 30 + [0] * 60, score=scores).figure("roc").axes
        return axes.bbox.overlaps(axes.get_legend().get_window_extent())

    assert is_in_the_plot(2) and not is_in_the_plot(20)


def test_japanese_is_real_text_in_no_type_3_font():
    rendered = render("matrix", japanese(), USUAL, "pdf")
    if rendered.advice:
        pytest.skip("no Japanese font is installed")
    assert "陽性" in pdf_pages(rendered.data)[0]
    assert "Type 3" not in pdf_font_types(rendered.data)


def test_a_pdf_has_the_font_that_it_was_measured_with_wherever_that_lies(tmp_path, monkeypatch):
    """Windows lists fonts in its registry, and they need not be in the folders that Typst looks in."""
    with TTFont(font_manager.findfont("DejaVu Sans")) as font:
        for record in font["name"].names:
            record.string = record.toUnicode().replace("DejaVu", "Astray")
        font.save(tmp_path / "astray.ttf")
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    font_manager.fontManager.addfont(tmp_path / "astray.ttf")
    monkeypatch.setattr("evaldesk.export.figures.fonts._LATIN", ("Astray Sans",))
    evaluation = evaluated(counts="1,2;3,4")
    assert b"AstraySans" in render("matrix", evaluation, USUAL, "pdf").data
    assert b"AstraySans" in pdf.render(evaluation, with_appendix=False).data


def test_a_thousand_classes_are_drawn_and_it_says_that_names_are_left_out():
    texts = svg_texts(render("matrix", diagonal(1000), USUAL, "svg").data)
    every = int(re.search(r"Only one name in (\d+) has room", " ".join(texts))[1])
    assert [text for text in texts if text.isdigit()] == [str(name) for name in range(0, 1000, every)] * 2


def test_the_words_can_be_changed_and_the_pins_left_out(tmp_path):
    def texts(**style):
        evaldesk.evaluate(example="cats-dogs", scenario="strict=0.8", figure={"roc": tmp_path / "f.svg"}, **style)
        return set(svg_texts((tmp_path / "f.svg").read_bytes()))

    usual, own = texts(), texts(title="Figure 2", x_label="$x_1$", y_label="", no_pins=True)
    assert usual - own == {"ROC curve", "False positive rate", "Recall", "strict"}
    assert own - usual == {"Figure 2", "$x_1$"}


def test_text_that_has_no_room_shrinks_and_says_so():
    (advice,) = render("roc", evaluated(example="breast-cancer"), FigureStyle(60, 60, font_size=11), "svg").advice
    assert "was set at" in str(advice)


def test_a_font_installed_after_the_list_was_made_is_found(request):
    if render("matrix", japanese(), ROUGH, "png").advice:
        pytest.skip("no Japanese font is installed")
    request.getfixturevalue("bundled_fonts_listed")
    assert not render("matrix", japanese(), ROUGH, "png").advice


def test_without_a_font_the_advice_names_one(bundled_fonts_listed, monkeypatch, caplog):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    for form in ("png", "pdf"):
        (advice,) = render("matrix", japanese(), ROUGH, form).advice
        assert "fonts-noto-cjk" in str(advice)
    assert "陽性" in svg_texts(render("matrix", japanese(), USUAL, "svg").data)
    assert not caplog.records


def test_threads_and_the_callers_settings_change_nothing():
    evaluation = evaluated(example="cats-dogs")
    plain = render("roc", evaluation, USUAL, "svg").data
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight"}), ThreadPoolExecutor(3) as pool:
        assert set(pool.map(lambda _: render("roc", evaluation, USUAL, "svg").data, range(3))) == {plain}
        assert matplotlib.rcParams["text.usetex"]


@pytest.mark.parametrize(
    ("style", "words"), [(FigureStyle(30, 30, font_size=40), "no room"), (FigureStyle(1200, dpi=2400), "too large")]
)
def test_an_impossible_picture_is_refused(style, words):
    with pytest.raises(InputError, match=words):
        render("roc", evaluated(example="cats-dogs"), style, "png")


@pytest.mark.parametrize("room", range(4, 12))
def test_japanese_lines_break_by_the_rules(room):
    text = "しきい値は「0.5」です。ちょっと、データをチェックします。"
    lines = wrap(text, room + 1, len)
    assert "".join(lines) == text and any("「0.5」" in line for line in lines)
    assert all(len(line) <= room + 1 and line[0] not in "、。」ょっーェッ" and line[-1] != "「" for line in lines)
