import bz2
import gzip
import io
import json
import lzma
import os
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from evaldesk import progress
from evaldesk.errors import Doubt, InputError
from evaldesk.load import limits
from evaldesk.load.formats.catalog import open_source
from evaldesk.load.formats.text import json_table
from evaldesk.load.reader import preview
from evaldesk.load.source import FileSource, MemorySource, Reading


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(members):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return written(write)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return written(book.save)


def ods(rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body><office:spreadsheet>'
        f'<table:table table:name="One">{body}</table:table>'
        f"</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def as_pandas(frame):
    return pd.DataFrame(frame.to_dict(as_series=False))


def pairs(frame):
    return np.column_stack([1 - frame["score"], frame["score"]])


FORMATS = {
    "Parquet": lambda frame: written(frame.write_parquet),
    "Spark's vectors": lambda frame: written(
        frame.select(
            "label", probability=pl.struct(type=1, values=pl.concat_list(1 - pl.col("score"), "score"))
        ).write_parquet
    ),
    "Feather": lambda frame: written(frame.write_ipc),
    "Arrow stream": lambda frame: written(frame.write_ipc_stream),
    "gzip": lambda frame: gzip.compress(written(frame.write_csv)),
    "bzip2": lambda frame: bz2.compress(written(frame.write_csv), 5),
    "xz": lambda frame: lzma.compress(written(frame.write_ndjson)),
    "ZIP": lambda frame: zipped({"table.csv": frame.write_csv()}),
    "Excel": lambda frame: workbook(
        Notes=[["Made on Monday"]], Data=[[None, "Run 7"], [], frame.columns, *frame.rows()]
    ),
    "ODS": lambda frame: ods([frame.columns, *frame.rows()]),
    "JSON Lines": lambda frame: frame.write_ndjson(),
    "JSON in UTF-16": lambda frame: frame.write_json().encode("utf-16"),
    "JSON columns": lambda frame: json.dumps({"model": "a", **frame.to_dict(as_series=False)}),
    "JSON in a wrapper": lambda frame: json.dumps({"auc": 0.9, "results": frame.to_dicts()}, indent=1),
    "nested JSON": lambda frame: json.dumps([{"gold": y, "probs": {"1": p, "0": 1 - p}} for y, p in frame.rows()]),
    "a pipeline's JSON": lambda frame: json.dumps(
        [
            {"gold": y, "out": [{"label": "LABEL_1", "score": p}, {"label": "LABEL_0", "score": 1 - p}]}
            for y, p in frame.rows()
        ]
    ),
    **{
        f"pandas' JSON by {orient}": lambda frame, orient=orient: as_pandas(frame).to_json(orient=orient)
        for orient in ("records", "columns", "index", "split", "table", "values")
    },
    "npy": lambda frame: written(lambda file: np.save(file, frame.to_numpy())),
    "npy records": lambda frame: written(lambda file: np.save(file, frame.to_numpy(structured=True))),
    "npz": lambda frame: written(lambda file: np.savez(file, y=frame["label"], proba=pairs(frame), seed=7)),
    "npz without names": lambda frame: written(lambda file: np.savez_compressed(file, frame["label"], frame["score"])),
    "npz, one-hot": lambda frame: written(
        lambda file: np.savez(file, y_true=np.eye(2)[frame["label"]], y_pred=pairs(frame))
    ),
}


@pytest.fixture
def frame(usual):
    return pl.DataFrame({"label": usual[0], "score": usual[1]})


@pytest.mark.parametrize("kind", FORMATS)
def test_formats_are_told_by_their_bytes(kind, frame, read, judged, usual):
    content = FORMATS[kind](frame)
    wildcards = "[1]" if os.name == "nt" else "[1]*"  # no file's name on Windows has a star
    assert judged(read(content, f"no suffix {wildcards}")) == usual
    assert judged(read(MemorySource("pasted", content if isinstance(content, bytes) else content.encode()))) == usual


@pytest.mark.parametrize("kind", ["Parquet", "Feather", "gzip", "xz", "Excel", "npy", "npz", "JSON columns"])
def test_a_file_cut_short_says_so(kind, frame, read):
    content = FORMATS[kind](frame)
    with pytest.raises(InputError, match="cut short"):
        read(content[: len(content) * 3 // 4])


@pytest.mark.parametrize("kind", FORMATS)
def test_mangled_bytes_raise_only_input_errors(kind, frame, mangled):
    content = FORMATS[kind](frame)
    mangled(content if isinstance(content, bytes) else content.encode(), rounds=8)


def test_parquet_parts_with_a_partition_column(tmp_path, frame, read):
    for label in (0, 1):
        (folder := tmp_path / "parts" / f"label={label}").mkdir(parents=True)
        frame.filter(label=label).drop("label").write_parquet(folder / "part-0.parquet")
        (folder / ".part-0.parquet.crc").write_bytes(b"crc")
    (tmp_path / "parts" / "_SUCCESS").touch()
    data = read(FileSource.at(tmp_path / "parts")).data
    assert data.score.values[data.truth == 1].tolist() == [0.9, 0.7, 0.35]


def test_a_large_typed_table_sorted_by_label(read):
    labels = np.repeat(["a", "b", "c"], [20_000, 1, 30_000])
    table = pl.DataFrame({"label": labels, "a": np.float32(-1), "b": np.float32(2), "c": np.float32(0.5)})
    data = read(written(table.write_parquet)).data
    assert (data.class_scores.names, data.class_scores.values.dtype) == (("a", "b", "c"), np.float32)


def test_large_json_lines_whose_scores_start_whole(read, monkeypatch):
    monkeypatch.setattr(json_table, "_LARGE", 100)
    text = '{"label": 1, "score": 1}\n' * 300 + '{"label": 0, "score": 0.25}\n'
    assert read(text).data.score.values[-1] == 0.25


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "odd",
    [
        {"score": 0.25},
        {"score": "oops"},
        {"score": True},
        {"score": float("nan")},
        {"late": 7},
        {"note": 'a \\", },{ ] 猫\\'},
        {"note": {"why": "none"}},
        {"votes": [{"label": 1, "by": "a"}, {"label": 0, "by": "b"}]},
    ],
)
def test_large_json_reads_as_small_json_does(odd, indent, saved, monkeypatch):
    usual = {"label": 1, "score": 1, "note": "x"}
    source = saved(json.dumps([usual] * 150 + [usual | odd] + [usual] * 9, indent=indent))
    small = open_source(source, Reading()).sample
    monkeypatch.setattr(json_table, "_LARGE", 100)
    monkeypatch.setattr(json_table, "_BLOCK", 37)
    assert open_source(source, Reading()).sample.equals(small)


def test_large_json_cut_short_says_so(frame, read, monkeypatch):
    monkeypatch.setattr(json_table, "_LARGE", 100)
    with pytest.raises(InputError, match="cut short"):
        read(frame.write_json().removesuffix("]"))


def test_json_lines_name_the_line_of_a_bad_score(read):
    with pytest.raises(InputError, match="line 4, column “score”: “oops”"):
        read('{"label":1,"score":0.9}\n\n{"label":0,"score":NaN}\n{"label":0,"score":"oops"}\n')
    with pytest.raises(InputError, match=r"line 2, column “p”.* as many numbers"):
        read('{"label":1,"p":[0.1,0.9]}\n{"label":0,"p":[1.0]}\n{"label":0,"p":[0.7,0.3]}\n')


def test_a_sheet_keeps_every_digit_and_counts_its_own_rows(read):
    rows = [[], ["label", "score"], [True, 1.2345678901e-11], [False, None], [False, 0.123456789012345]]
    loaded = read(workbook(Data=rows))
    assert loaded.data.score.values.tolist() == [1.2345678901e-11, 0.123456789012345]
    assert loaded.skipped[0].lines == (4,)


@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!"])
def test_a_newer_error_in_a_cell_is_a_missing_score(error, frame, read):
    content = workbook(Data=[frame.columns, *frame.rows(), [1, "#REF!"], [0, 0.5]])
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name).replace(b"#REF!", error.encode()) for name in archive.namelist()}
    loaded = read(zipped(members))
    assert (len(loaded.data), loaded.skipped[0].lines) == (9, (10,))


def test_a_formatted_blank_cell_does_not_make_a_sheet_too_large(frame, read, judged, usual):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=[frame.columns, *frame.rows()])))
    book.active["XFD900000"].number_format = "0.00"
    assert judged(read(written(book.save))) == usual


def test_given_names_settle_a_sheets_header(frame, read):
    loaded = read(workbook(Data=[["ill", 0.5], *frame.rows()]), truth="ill", scores=("2",))
    assert (loaded.columns, len(loaded.data)) == (("ill", "0.5"), 8)


def test_two_usable_sheets_are_a_question(frame, read, saved):
    rows = [frame.columns, *frame.rows()]
    content = workbook(Empty=[], Train=rows, Test=rows[:5])
    with pytest.raises(Doubt, match="--sheet") as doubt:
        read(content)
    assert doubt.value.candidates == ("Train", "Test")
    assert len(read(content, sheet="test").data) == 4
    shown = preview(saved(content), Reading())
    assert (shown.sheets, shown.reading.sheet) == (("Empty", "Train", "Test"), "Train")


def test_matrices_in_other_formats(read):
    counts = [[5, 1, 0], [2, 7, 1], [0, 3, 9]]
    assert read(written(lambda file: np.save(file, counts))).data.counts.tolist() == counts
    assert (
        read(
            workbook(Matrix=[[None, *"abc"], *([name, *row] for name, row in zip("abc", counts, strict=True))])
        ).data.total
        == 28
    )
    assert read('{"tp": 4, "fp": 3, "fn": 2, "tn": 1}').data.counts.tolist() == [[4, 2], [3, 1]]


def test_nothing_is_unpickled(read):
    with pytest.raises(InputError, match="pickled"):
        read(written(lambda file: np.save(file, np.array([{}, {}]), allow_pickle=True)))


def test_what_is_not_there(tmp_path, read):
    with pytest.raises(InputError, match=r"no file .*absent\.csv"):
        read(FileSource.at(tmp_path / "absent.csv"))
    with pytest.raises(InputError, match="folder with no Parquet"):
        read(FileSource.at(tmp_path))


@pytest.mark.parametrize(
    ("limit", "kind"),
    [("MAX_ROWS", "Parquet"), ("MAX_ROWS", "gzip"), ("MAX_UNPACKED", "gzip"), ("MAX_UNPACKED", "Excel")],
)
def test_limits_are_named(limit, kind, frame, read, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match="limit of 5"):
        read(FORMATS[kind](frame))


def test_too_many_columns_and_a_far_cell(read):
    with pytest.raises(InputError, match="limit is 20,000"):
        read(("1," * 20_000 + "1\n") * 3)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD900000"] = 1
    with pytest.raises(InputError, match="XFD900000"):
        read(written(book.save))


def test_loading_can_be_cancelled(frame, read):
    def cancel(doing, fraction):
        if str(doing).startswith("Reading"):
            raise progress.Cancelled

    for kind in ("Excel", "gzip"):
        with progress.watching(cancel), pytest.raises(progress.Cancelled):
            read(FORMATS[kind](frame))
