import numpy as np
import pytest

from evaldesk import progress
from evaldesk.errors import Doubt, InputError
from evaldesk.load.formats import content as contents
from evaldesk.load.formats.catalog import open_source
from evaldesk.load.formats.text import delimited
from evaldesk.load.source import Reading
from evaldesk.messages import speaking

LAYOUTS = {
    "plain": ("label,score\n", "{y},{p}", ""),
    "semicolons and decimal commas": ("label;score\n", "{y};{comma}", ""),
    "quoted decimal commas": ("label,score\n", '{y},"{comma}"', ""),
    "percentages": ("label\tscore\n", "{y}\t{percent}%", ""),
    "aligned with spaces": ("  label   score\n", "  {y}      {p} ", ""),
    "spaces and decimal commas": ("label score\n", "{y} {comma}", ""),
    "spaces around quotes": ('"label" , "note" , "score"\n', '{y} , "a, b" , {p}', ""),
    "Markdown": ("```\n| label | score |\n|---|---:|\n", "| {y} | {p} |", "```\n"),
    "psql": (" label | score \n-------+-------\n", " {y} | {p}", "(8 rows)\n"),
    "full-width commas": ("ｌａｂｅｌ，ｓｃｏｒｅ\n", "{y}，{p}", ""),
    "a title": ("Results of run 7\n\nid,label,score\n", "{i},{y},{p}", ""),
    "a title with commas": ("Run 7, final, checked\nlabel;score\n", "{y};{comma}", ""),
    "details above": ("Model,forest\nTarget,Churn\nThreshold,0.5\n\nlabel,score\n", "{y},{p}", ""),
    "details above plain names": ("Exported,today\nVersion,2\n\nill,marker\n", "{y},{p}", ""),
    "comments": ('# made by "train.py\n# seed: 1, lr: 0.1\nlabel,score\n', "{y},{p}\n# checked", ""),
    "a commented header": ("# label score\n", "{y} {p}", ""),
    "a separator line": ("sep=;\nlabel;score\n", "{y};{p}", ""),
    "group names": ("Case,Reference,Model\nid,label,score\n", "{i},{y},{p}", ""),
    "units": ("id,label,score\n-,(0/1),(probability)\n", "{i},{y},{p}", ""),
    "blank rows and columns": (",,,,\n,label,,score,\n", ",{y},,{p},\n,,,,\n", "\n\n"),
    "a separator after each row": ("label,score\n", "{y},{p},", ""),
    "a separator after the header": ("label,score,\n", "{y},{p}", ""),
    "summaries": ("id,label,score\n", "{i},{y},{p}", "Total,3,3.025\nMean,0.375,0.378\n"),
    "metrics below": ("label,score\n", "{y},{p}", "\nAccuracy,0.75\nF1,0.67\nPrecision,0.67\n"),
    "unnamed sums": ("id,label,score\n", "{i},{y},{p}", ",3,3.025\n"),
    "a note below": ("label,score\n", "{y},{p}", "Exported on Monday\n"),
    "the header again": ("label,score\n", "{y},{p}\nlabel,score", ""),
    "no header": ("", "{y},{p}", ""),
    "no header, with IDs": ("", "{i}\t{p}\t{y}", ""),
    "no header, under a title": ("My results\n", "{y};{comma}", ""),
    "pandas' index": (",label,score\n", "{i},{y},{p}", ""),
    "pandas' numbered columns": ("0,1\n", "{y},{p}", ""),
    "pandas' numbered columns and index": (",0,1\n", "{i},{y},{p}", ""),
    "R's short header": ('"obs","prob"\n', '"{i}",{y},{p}', ""),
    "quoted line breaks": ("text,label,score\n", '"one\ntwo, ""three""",{y},{p}', ""),
    "inch marks": ("size,label,score\n", '{i}" pipe,{y},{p}', ""),
    "an unclosed quotation mark": ("text\tlabel\tscore\n", '"so it goes\t{y}\t{p}', ""),
    "semicolons inside cells": ("tags,label,score\n", "a;b;c,{y},{p}", ""),
    "sentences": ("text\tlabel\tscore\n", "well, it is 1 or 2, then\t{y}\t{p}", ""),
    "IDs with a hash": ("ticket,label,score\n", "#{i},{y},{p}", ""),
    "tensors": ("label,score\n", "tensor({y}),tensor({p})", ""),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, read, lines, judged, usual):
    above, row, below = LAYOUTS[layout]
    loaded = read((above + lines(row) + below).replace("\n", "\r\n"))
    assert judged(loaded) == usual
    assert not loaded.skipped


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_of_files_too_large_to_guess_from_whole(layout, read, lines, judged, usual, monkeypatch):
    monkeypatch.setattr(delimited, "SMALL_FILE", 2**12)
    above, row, below = LAYOUTS[layout]
    rows = "".join(lines(row.replace("{i}", f"{block + 1}{{i}}")) for block in range(300))
    loaded = read(above + rows + below)
    assert judged(loaded) == (usual[0] * 300, usual[1] * 300)


@pytest.mark.parametrize(
    ("encoding", "header", "classes"),
    [
        ("utf-8-sig", "label,score", ("gesund", "übel")),
        ("utf-16", "label,score", ("猫", "犬")),
        ("utf-16-le", "label,score", ("cat", "dog")),
        ("utf-16-be", "label,score", ("cat", "dog")),
        ("utf-32", "label,score", ("cat", "dog")),
        ("cp932", "正解,スコア", ("陰性", "陽性")),
        ("cp932", "label,score", ("猫", "犬")),
        ("cp932", "label,score", ("正常", "異常")),
        ("euc_jp", "label,score", ("ねこ", "いぬ")),
        ("cp1252", "label,score", ("bénin", "décédé")),
        ("cp1252", "label,score", ("größer", "übel")),
        ("gbk", "标签,概率", ("正常", "故障")),
    ],
)
def test_encodings(encoding, header, classes, read, lines):
    loaded = read((header + "\n" + lines("{y},{p}", classes)).encode(encoding))
    assert set(loaded.data.classes) == set(classes)
    assert [notice.code for notice in loaded.notices] == ([] if encoding.startswith("utf") else ["encoding_guessed"])


@pytest.mark.parametrize(
    ("encoding", "header", "classes"),
    [
        ("cp932", "label,score", ("ﾈｺ", "ﾊﾟﾝﾀﾞ")),
        ("euc_jp", "正解,予測確率", ("良品", "不良品")),
        ("cp950", "標籤,機率", ("正常", "故障")),
        ("cp949", "label,score", ("음성", "양성")),
        ("cp1251", "label,score", ("здоровый человек", "больной человек")),
    ],
)
def test_a_doubtful_encoding_is_named_and_can_be_mended(encoding, header, classes, read, lines):
    content = (header + "\n" + lines("{y},{p}", classes)).encode(encoding)
    guessed = read(content)
    (notice,) = (str(notice.message) for notice in guessed.notices if notice.code == "encoding_guessed")
    assert guessed.reading.encoding in notice and "--encoding" in notice
    mended = read(content, encoding=encoding)
    assert set(mended.data.classes) == set(classes)
    assert not mended.notices


@pytest.mark.parametrize("classes", [("ﾈｺ", "ﾊﾟﾝﾀﾞ"), ("ﾊﾟﾝﾀﾞ", "ﾈｺ"), ("猫", "ﾄﾏﾄ"), ("ﾄﾏﾄ", "猫")])
def test_an_encoding_that_leaves_half_a_letter_is_not_guessed(classes, read, lines):
    loaded = read(("label,score\n" + lines("{y},{p}", classes)).encode("cp932"))
    assert len(loaded.data) == 8


def test_text_that_does_not_fit_its_encoding_says_how_to_choose_another(read, lines):
    with pytest.raises(InputError, match=r"line 2: this is not utf-8 text.*--encoding"):
        read(("label,score\n" + lines("{y},{p}", ("猫", "犬"))).encode("cp932"), encoding="utf-8")


def test_for_a_japanese_user_only_japanese_encodings_compete(read, lines):
    with speaking("ja"):
        loaded = read(("label,score\n" + lines("{y},{p}", ("ﾈｺ", "ﾊﾟﾝﾀﾞ"))).encode("cp932"))
    assert set(loaded.data.classes) == {"ﾈｺ", "ﾊﾟﾝﾀﾞ"}


@pytest.mark.parametrize(
    "text",
    [
        '[{"label": "陽性", "score": 0.9}, {"label": "陰性", "score": 0.2}]',
        "   a   b   <-- classified as\n 125  25 |   a = 陰性\n  10  40 |   b = 陽性\n",
    ],
)
def test_json_and_printed_text_name_their_encoding_too(text, read):
    loaded = read(text.encode("cp932"))
    assert (set(loaded.data.classes), loaded.reading.encoding) == ({"陽性", "陰性"}, "cp932")
    assert "encoding_guessed" in [notice.code for notice in loaded.notices]


def test_a_header_that_starts_like_a_picture_is_text(read, lines):
    assert len(read(("BMI,label,score\n" + lines("2{i},{y},{p}", ("gesund", "übel"))).encode("cp1252")).data) == 8


def test_an_encoding_can_be_given(read, lines):
    text = "label,score\n" + lines("{y},{p}", ("żółw", "łoś"))
    assert set(read(text.encode("cp1250"), encoding="windows-1250").data.classes) == {"żółw", "łoś"}
    with pytest.raises(InputError, match="line 2: this is not utf-8"):
        read(text.encode("cp1250"), encoding="utf-8")
    with pytest.raises(InputError, match="“klingon” is not a known encoding"):
        read(text, encoding="klingon")


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("０．５", 0.5),
        ("−1.5", -1.5),
        ("7.62E-32", 7.62e-32),
        ("7 %", 0.07),
        ("Inf", float("inf")),
        ('"1,234.5"', 1234.5),
    ],
)
def test_spellings_of_a_number(cell, value, read):
    assert read(f"label,score\n1,0.9\n0,{cell}\n0,0.1\n").data.score.values[1] == value


def test_points_group_thousands_beside_decimal_commas(read):
    assert read("label;score\n1;1.250\n0;987,5\n0;1.020,25\n").data.score.values.tolist() == [1250, 987.5, 1020.25]


@pytest.mark.parametrize(("separator", "mark"), [("\t", ","), (";", ".")])
def test_a_whole_column_with_three_decimals_is_no_thousands(separator, mark, read):
    text = "label|score\n1|2_375\n0|1_125\n0|1_250\n1|3_500\n".replace("|", separator).replace("_", mark)
    assert read(text).data.score.values.tolist() == [2.375, 1.125, 1.25, 3.5]


def test_skipped_rows_are_counted_by_cause_with_their_lines(read):
    text = 'Title\nnote,label,score\n"a\nb",1,0.9\n\nc,0,NA\nd,,0.3\ne,0,#N/A\nf,1,<0.01\ng,0,0.2\nh,NA,0.4\n'
    with pytest.raises(Doubt, match=r"line 9, column “score”: “<0\.01” is not a number") as doubt:
        read(text)
    assert doubt.value.option == "skip_unreadable"
    loaded = read(text, skip_unreadable=True)
    found = {skipped.code: skipped.lines for skipped in loaded.skipped}
    assert found == {"no_truth": (7, 11), "unreadable_score": (9,), "no_score": (6, 8)}
    assert loaded.rows.take(loaded.data.rows) == [("a\nb", 1, "0.9"), ("g", 0, "0.2")]


def test_a_bad_first_or_last_row_is_no_header_or_summary(read, lines):
    rows = lines("{y},{p}", ("no", "yes"))
    with pytest.raises(InputError, match="line 2"):
        read("label,score\nyes,timeout\n" + rows)
    with pytest.raises(InputError, match="line 10"):
        read("label,score\n" + rows + "yes,timeout\n")


def test_a_class_called_average_is_no_summary(read):
    assert len(read("actual,predicted\nGood,Good\nAverage,Poor\nPoor,Poor\nGood,Poor\nAverage,Average\n").data) == 5
    assert len(read("actual,predicted\nGood,Good\nPoor,Poor\nGood,Poor\nAverage,Good\n").data) == 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\n \n,,\n", "is empty"),
        ("label,score\n", "no rows"),
        ("label,score\n1,0,82\n0,0,3\n1,0,7\n0,0,1\n", "line 2: the row has 3 cells"),
        ("id,label,score\n1,1,0,82\n2,0,0,3\n3,1,0,7\n4,0,0,1\n5,0,0,2\n", "line 2: the row has 4 cells"),
        ("text,label,score\na,1,0.9\nb, 0,1,0.2\nc,0,0.1\n", "line 3: the row has 4 cells"),
        ('label,score,text\n1,0.9,"a, b"\n0,0.2,"c"\n0,0.1,"cut, sho', "line 4: a quotation mark"),
        (bytes(range(256)) * 4, "binary"),
        (b"%PDF-1.7\n", "PDF"),
        ("label,score\n1,\n0,\n", "no scores"),
        ("label,score\n1,<0.01\n0,<0.01\n0,<0.01\n1,0.5\n", "line 2, column “score”"),
        (",precision,recall,f1-score\n0,0.9,0.8,0.85\n1,0.7,0.8,0.75\n", "table of metrics"),
    ],
)
def test_refusals_name_their_cause(content, cause, read):
    with pytest.raises(InputError, match=cause):
        read(content)


class TestQuoting:
    @pytest.fixture(autouse=True)
    def small_blocks(self, monkeypatch):
        monkeypatch.setattr(delimited, "SMALL_FILE", 2**12)
        monkeypatch.setattr(contents, "_CHUNK", 2**9)

    @pytest.mark.parametrize("end", ["\n", "\r\n"])
    @pytest.mark.parametrize("note", ['"He said, ""no"""', '"one\ntwo,\n\nthree"', '"""\n"""', '""'])
    def test_valid_csv_is_not_tidied_and_keeps_its_lines(self, note, end, read):
        rows = [f"{note if number % 3 else 'x'},{number % 2},0.{number + 1}\n" for number in range(3000)]
        above = "Run 7\nnote,label,score\n" + "".join(rows[:2000])
        steps = []
        with progress.watching(lambda doing, _: steps.append(str(doing))):
            loaded = read((above + "x,1,\n" + "".join(rows[2000:])).replace("\n", end))
        assert (len(loaded.data), loaded.skipped[0].lines) == (3000, (above.count("\n") + 1,))
        assert steps and not any(step.startswith("Tidying") for step in steps)

    @pytest.mark.parametrize("rows", [8, 3000])
    def test_two_stray_marks_never_join_rows_in_silence(self, rows, read):
        plain = "".join(f"x,{number % 2},0.{number + 1}\n" for number in range(rows))
        text = f'note,label,score\n{plain}"so it goes,1,0.5\nx,0,0.5\nand ends",1,0.5\n{plain}'
        assert len(read(text).data) == 2 * rows + 3
        (notice,) = read(text + '"a, b",1,0.5\n').notices
        assert notice.code == "lines_joined" and f"line {rows + 2}:" in str(notice.message)


class TestTheHeader:
    def test_is_the_row_that_holds_the_given_names(self, read):
        loaded = read("A,B\na,b\nb,b\na,a\nb,a\nb,b\n", truth="A", predicted="B")
        assert (loaded.columns, len(loaded.data)) == (("A", "B"), 5)

    def test_may_have_a_number_for_a_name(self, read, lines):
        loaded = read("ill,0.5\n" + lines("{y},{p}"), truth="ill", scores=("2",))
        assert (loaded.columns, len(loaded.data)) == (("ill", "0.5"), 8)

    def test_is_not_made_by_a_position_or_a_class(self, read):
        text = "1,2\n2,2\n1,1\n2,1\n1,1\n"
        assert len(read(text, truth="1", predicted="2").data) == 5
        with pytest.raises(InputError, match="no column “cat”"):
            read(text.replace("1", "cat").replace("2", "dog"), truth="cat", predicted="2")

    @pytest.mark.parametrize("template", ["ist,,soll\n|{y},{i},{guess}", "truth,pred,\n|{y},{guess},{i}"])
    def test_is_not_hidden_by_an_index_in_any_place(self, template, saved, lines):
        header, row = template.split("|")
        table = open_source(saved(header + lines(row, ("ash", "elm"))), Reading())
        assert set(header.strip().split(",")) - {""} < set(table.columns)
        assert table.sample.height == 8

    @pytest.mark.parametrize(
        "text",
        ["name,city\nAnn,Rome\nBob,Oslo\nCy,Bern\n", "remark\nfine\ngood\nbad\n", "what,how\nmean,1\nmin,0\nmax,2\n"],
    )
    def test_and_the_footer_leave_the_rows(self, text, saved):
        table = open_source(saved(text), Reading())
        assert (",".join(table.columns), table.sample.height) == (text.split()[0], 3)


class TestFaultsThatASampleMisses:
    @pytest.fixture
    def around(self, monkeypatch):
        monkeypatch.setattr(delimited, "SMALL_FILE", 2**12)
        rows = [b"x,%d,0.%d\n" % (number % 2, number + 1) for number in range(6000)]
        return lambda odd: b"note,label,score\n" + b"".join(rows[:1700]) + odd + b"".join(rows[1700:])

    @pytest.mark.parametrize(
        ("odd", "added"),
        [
            (b'5" a,1,0.5\nx,1,0.5\n6" b,1,0.5\n', 3),
            (b'"a\nb",1,0.5\n', 1),
            (b"caf\xe9,1,0.5\n", 1),
            (b"x,1.0,50%\n", 1),
            (b"x,1,0.5\rx,1,0.5\n", 2),
            (b"\n# note\nnote,label,score\n", 0),
        ],
    )
    def test_are_read(self, odd, added, around, read):
        loaded = read(around(odd))
        assert (len(loaded.data), int(loaded.data.truth.sum())) == (6000 + added, 3000 + added)
        assert loaded.rows.take(np.array([5999 + added])) == [("x", 1, 0.6)]

    def test_a_late_accent_is_read_and_its_encoding_named(self, around, read):
        loaded = read(around(b"caf\xe9,1,0.5\n"))
        assert loaded.rows.take(np.array([1700]))[0][0] == "café"
        assert [notice.code for notice in loaded.notices] == ["encoding_guessed"]

    @pytest.mark.parametrize("odd", [b"x,1,oops\n", b"x,0,1,0.5\n", b"x,0,1,true\n"])
    def test_are_refused_by_line(self, odd, around, read):
        with pytest.raises(InputError, match="line 1702"):
            read(around(odd))

    def test_a_rare_class_is_found(self, monkeypatch, read):
        monkeypatch.setattr(delimited, "SMALL_FILE", 2**12)
        rows = [f"a,ok,0.{number + 1}\n" for number in range(6000)]
        rows[1700] = "a,broken,0.99\n"
        loaded = read("plant,state,score\n" + "".join(rows))
        assert (loaded.reading.truth, loaded.positive) == ("state", "broken")

    def test_columns_that_differ_once_are_not_the_same_truth(self, monkeypatch, read):
        monkeypatch.setattr(delimited, "SMALL_FILE", 2**12)
        rows = [f"{number % 2},{number % 2},0.{number % 2 * 3 + number % 5}\n" for number in range(6000)]
        rows[1700] = "0,1,0.5\n"
        with pytest.raises(Doubt, match="--truth"):
            read("one,two,score\n" + "".join(rows))
