"""An installed evaldesk, used from outside as a person would, with no Python on the path.

EVALDESK_ARCHIVE names the Linux bundle's archive, which is installed into an empty home. EVALDESK_PROGRAM names the
command of any other installation. With neither, these tests are skipped.
"""

import bz2
import gzip
import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from PIL import ImageGrab

from evaldesk.export import outputs
from evaldesk.messages import LANGUAGES
from evaldesk.workspace.examples import EXAMPLES

ARCHIVE, PROGRAM = os.environ.get("EVALDESK_ARCHIVE"), os.environ.get("EVALDESK_PROGRAM")
PATIENCE = 300  # seconds: only a failure waits this long
JAPANESE = re.compile("[ぁ-ん]")
ROWS = pl.DataFrame({"label": [1, 1, 1, 0, 0, 0, 0], "score": [0.9, 0.8, 0.3, 0.6, 0.2, 0.1, 0.4]})
MATRIX = "2,1,3", "1,3,4"  # of those rows at 0.5, with totals

pytestmark = pytest.mark.skipif(not (ARCHIVE or PROGRAM), reason="no installation is named")
needs_archive = pytest.mark.skipif(not ARCHIVE, reason="this is about the Linux bundle")
needs_x11 = pytest.mark.skipif(sys.platform != "linux", reason="the window is driven through X11")


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8-sig", timeout=PATIENCE, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(archive, home):
    download = home / "my downloads"
    download.mkdir()
    output_of("tar", "-xf", archive, "-C", download)
    output_of(download / "evaldesk/install.sh", env={"HOME": str(home), "PATH": os.defpath})
    shutil.rmtree(download)
    return home / ".local/bin/evaldesk"


class Installation:
    def __init__(self, home):
        self.program = install(ARCHIVE, home) if ARCHIVE else Path(PROGRAM).absolute()
        inherited = {name: value for name, value in os.environ.items() if name.startswith(("OPENBLAS_", "SYSTEMROOT"))}
        folders = dict.fromkeys(("HOME", "USERPROFILE", "TEMP", "PATH"), str(home))
        self.environment = {**inherited, **folders, "LANG": "C.UTF-8"}

    def report(self, *arguments, **options):
        return output_of(self.program, "report", *arguments, env=self.environment, **options)


@pytest.fixture(scope="module")
def evaldesk(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    yield Installation(home)
    shutil.rmtree(home)


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text_of(pdf):
    return " ".join(output_of("pdftotext", pdf, "-").split())


def zipped(members):
    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in members.items():
                archive.writestr(name, text)

    return write


def open_document():
    header = "".join(f'<table:table-cell office:value-type="string"><text:p>{name}</text:p>|' for name in ROWS.columns)
    rows = [
        "".join(f'<table:table-cell office:value-type="float" office:value="{x}">|' for x in row) for row in ROWS.rows()
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in (header, *rows))
    table = f'<table:table table:name="rows">{body.replace("|", "</table:table-cell>")}</table:table>'
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
        "content.xml": f"<office:document-content>{table}</office:document-content>",
    }


def encoded(encoding, remark):
    return lambda path: path.write_bytes(ROWS.with_columns(remark=pl.lit(remark)).write_csv().encode(encoding))


def packed(module):
    return lambda path: path.write_bytes(module.compress(ROWS.write_csv().encode()))


WRITERS = {
    "rows.csv": ROWS.write_csv,
    "rows.tsv": lambda path: ROWS.write_csv(path, separator="\t"),
    "utf-16.csv": encoded("utf-16", "備考"),
    "shift-jis.csv": encoded("cp932", "これは検査の結果です"),
    "western.csv": encoded("cp1252", "résultat vérifié"),
    "two-marks.csv": lambda path: ROWS.with_columns(tags=pl.lit("a;b")).write_csv(path),  # needs CleverCSV
    "rows.parquet": ROWS.write_parquet,
    "parts": lambda path: ROWS.write_parquet(path / "part-0.parquet", mkdir=True),
    "rows.feather": ROWS.write_ipc,
    "stream.arrow": ROWS.write_ipc_stream,
    "rows.xlsx": ROWS.write_excel,
    "rows.ods": zipped(open_document()),
    "rows.json": ROWS.write_json,
    "rows.jsonl": ROWS.write_ndjson,
    "rows.npy": lambda path: np.save(path, ROWS.to_numpy(structured=True)),
    "rows.npz": lambda path: np.savez_compressed(path, **{each.name: each.to_numpy() for each in ROWS}),
    "rows.csv.gz": packed(gzip),
    "rows.csv.bz2": packed(bz2),
    "rows.csv.xz": packed(lzma),
    "rows.zip": zipped({"rows.csv": ROWS.write_csv()}),
}


def assert_is_the_matrix(path):
    assert re.search(rf",{MATRIX[0]}\s+.*,{MATRIX[1]}\s", Path(path).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", WRITERS)
def test_it_reads(evaldesk, name):
    WRITERS[name](Path(name))
    evaldesk.report(name, "--table=matrix=matrix.csv")
    assert_is_the_matrix("matrix.csv")


def test_it_has_the_models_that_tell_encodings_apart(evaldesk):
    WRITERS["shift-jis.csv"](Path("rows.csv"))
    assert "cp932" in evaldesk.report("rows.csv")


def test_it_reads_standard_input(evaldesk):
    evaldesk.report("-", "--table=matrix=matrix.csv", input=ROWS.write_csv())
    assert_is_the_matrix("matrix.csv")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("example", EXAMPLES)
def test_it_has_the_example(evaldesk, example, language):
    text = evaldesk.report(f"--example={example}", f"--lang={language}")
    assert {"en": "Accuracy", "ja": "正解率"}[language] in text


def test_it_has_the_parts_of_scipy_that_are_imported_late(evaldesk):
    evaldesk.report("--counts=9,0,5;0,9,0;5,0,9", "--classes=a,b,c", "--order=confusion", "--table=matrix=matrix.csv")
    assert re.search(",(a,c|c,a),", Path("matrix.csv").read_text(encoding="utf-8"))
    Path("rows.csv").write_text(
        "label,predicted,who\n" + "".join(f"{row % 3},{row % 2},{row % 7}\n" for row in range(30))
    )
    assert "7 clusters" in evaldesk.report("rows.csv", "--cluster=who")
    picked = evaldesk.report("--example=breast-cancer", "--pick=recall>=0.9", "--guarantee", "--format=json")
    assert json.loads(picked)["threshold"] != 0.5


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_writes_every_export(evaldesk, language):
    wanted = {
        **{f"report{suffix}": "--out" for suffix in outputs.REPORT_SUFFIXES},
        **{f"figure{suffix}": "--figure=roc" for suffix in outputs.FIGURE_SUFFIXES},
        **{f"table{suffix}": "--table=metrics" for suffix in outputs.TABLE_SUFFIXES},
        **{f"thresholds{suffix}": "--table=thresholds" for suffix in outputs.ROW_SUFFIXES},
        **{f"rows{suffix}": "--rows=all" for suffix in outputs.ROW_SUFFIXES},
    }
    options = [f"{option}={name}" for name, option in wanted.items()]
    printed = evaldesk.report("--example=breast-cancer", f"--lang={language}", "--export-all=all", *options)
    marks = {".pdf": b"%PDF", ".png": b"\x89PNG", ".svg": b"<?xml", ".xlsx": b"PK", ".parquet": b"PAR1"}
    for path in (*map(Path, wanted), Path("all/groups.png"), *Path("all").iterdir()):
        assert path.stat().st_size and path.read_bytes().startswith(marks.get(path.suffix, b"")), path
    assert evaldesk.report("report.evaldesk", f"--lang={language}") == printed
    if sys.platform == "linux":
        assert bool(JAPANESE.search(text_of("report.pdf"))) == (language == "ja")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()


class Screen:
    """A display without a window manager, on which one application runs."""

    def __init__(self, display, application):
        self.display, self.application = display, application

    def xdotool(self, *words):
        environment = {**os.environ, "DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(["xdotool", *map(str, words)], env=environment, capture_output=True, timeout=PATIENCE)
        return done.stdout.decode(errors="replace")

    def picture(self, box=None):
        return ImageGrab.grab(box, xdisplay=self.display)

    def wait_for(self, what, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.application.poll() is None, f"it ended before {what}"
            if time.monotonic() > deadline:
                self.picture().save("screen.png")
                pytest.fail(f"waited in vain for {what}: see {Path('screen.png').absolute()}")
            time.sleep(0.2)
        return found

    def window(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", title).partition("\n")[0]

    def press(self, window, *keys):
        self.xdotool("windowfocus", window, "key", *keys)

    def box(self, window, left, top, right, bottom):
        """A part of the window, from shares of its size."""
        geometry = self.xdotool("getwindowgeometry", "--shell", window)
        x, y, width, height = map(int, re.findall(r"(?:X|Y|WIDTH|HEIGHT)=(-?\d+)", geometry))
        return round(x + left * width), round(y + top * height), round(x + right * width), round(y + bottom * height)


@contextmanager
def opened(evaldesk, *arguments):
    server = ("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1440x900x24")
    with running(*server, stdout=subprocess.PIPE, text=True) as xvfb:
        display = f":{int(xvfb.stdout.readline())}"
        environment = {**evaldesk.environment, "DISPLAY": display, "XDG_CONFIG_HOME": str(Path.cwd())}
        with running(evaldesk.program, *arguments, env=environment) as application:
            yield Screen(display, application)
    log = Path("evaldesk/errors.log")
    assert not log.exists(), log.read_text(encoding="utf-8")


def quit_by_key(screen, window):
    def has_quit():
        screen.press(window, "ctrl+q")
        try:
            return screen.application.wait(2) is not None
        except subprocess.TimeoutExpired:
            return screen.application.poll() is not None

    screen.wait_for("it to quit", has_quit)
    assert screen.application.returncode == 0


@needs_x11
def test_the_line_is_dragged_and_the_pdf_from_the_window_follows(evaldesk):
    scores = np.linspace(0, 1, 2001)
    labels = np.random.default_rng(0).random(len(scores)) < scores
    pl.DataFrame({"label": labels.astype(int), "score": scores}).write_csv("scores.csv")
    with opened(evaldesk, "scores.csv") as screen:
        window = screen.wait_for("the file to open", lambda: screen.window(r"^scores\.csv"))
        start_x, y, end_x, _ = screen.box(window, 0.34, 0.28, 0.52, 0.28)  # from the line at 0.5, to about 0.8
        grid = screen.box(window, 0.7, 0.15, 1, 0.4)
        screen.wait_for("the grid to be drawn", lambda: len(set(screen.picture(grid).tobytes())) > 50)
        before = screen.picture(grid)
        screen.xdotool("mousemove", start_x, y, "mousedown", 1)
        for x in np.linspace(start_x, end_x, 10).astype(int):
            screen.xdotool("mousemove", x, y)
        screen.wait_for("the grid to follow the drag", lambda: screen.picture(grid) != before)
        screen.xdotool("mouseup", 1)

        screen.press(window, "ctrl+e")
        dialog = screen.wait_for("the file dialog", lambda: screen.window("^Export a report"))
        screen.press(dialog, "ctrl+a")
        screen.xdotool("type", "moved.pdf")
        screen.xdotool("key", "Return")
        screen.wait_for("the PDF", Path("moved.pdf").exists)
        screen.picture().save("screen.png")
        quit_by_key(screen, window)
    text = text_of("moved.pdf")
    threshold = float(re.search(r"≥ (0\.\d+)", text)[1])
    assert 0.65 < threshold < 0.95
    assert f"{labels[scores >= threshold].sum()}/{(scores >= threshold).sum()}" in text  # precision's n/N


@needs_x11
def test_the_window_opens_in_japanese_with_qts_translation_and_svg(evaldesk):
    with opened(evaldesk, "--lang=ja") as screen:
        window = screen.wait_for("the window", lambda: screen.window(". evaldesk$"))
        assert re.search("[ぁ-鿐]", screen.xdotool("getwindowname", window))
        maps = Path(f"/proc/{screen.application.pid}/maps")
        for needed in ("qtbase_ja.qm", "imageformats/libqsvg.so"):
            screen.wait_for(f"{needed} to be loaded", lambda needed=needed: needed in maps.read_text())
        if ARCHIVE:
            assert "/_internal/libxcb-cursor.so" in maps.read_text()
        quit_by_key(screen, window)


@needs_x11
def test_without_a_display_it_prints_the_report(evaldesk):
    assert "Accuracy" in output_of(evaldesk.program, env=evaldesk.environment)


@needs_archive
def test_every_carried_system_library_has_its_notice(evaldesk):
    inside = evaldesk.program.resolve().parent / "_internal"
    notices = (inside / "licenses/NOTICES.txt").read_text(encoding="utf-8").lower()
    for part in (
        "python",
        "numpy",
        "polars",
        "cattrs",
        "chardet",
        "clevercsv",
        "pyside6_essentials",
        "libxcb-cursor0",
        "libxkbcommon-x11-0",
    ):
        assert f"\n  {part} " in notices
    assert (inside / "licenses/libxcb-cursor0/copyright").exists()
    assert (inside / "licenses/PySide6_Essentials/LGPL-3.0.txt").exists()


@needs_archive
def test_the_installer_adds_the_menu_entry_and_removes_all_that_it_added(tmp_path):
    home = tmp_path / "a home"
    home.mkdir()
    installer = install(ARCHIVE, home).resolve().with_name("install.sh")
    environment = {"HOME": str(home), "PATH": os.defpath}
    output_of(installer, env=environment)  # over itself
    entry = (home / ".local/share/applications/evaldesk.desktop").read_text(encoding="utf-8")
    assert f'Exec="{installer.with_name("evaldesk")}" %f' in entry
    output_of(installer, "--remove", env=environment)
    assert list(home.rglob("*evaldesk*")) == []
