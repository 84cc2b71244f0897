"""What the words around a saved matrix say about its axes and its classes."""

import re
import unicodedata
from enum import Enum

from evaldesk.core.data.labels import label_key, tidy_label
from evaldesk.load.counts import narrow


class MatrixSide(Enum):
    ACTUAL = "actual"
    PREDICTED = "predicted"

    @property
    def other(self) -> "MatrixSide":
        return MatrixSide.PREDICTED if self is MatrixSide.ACTUAL else MatrixSide.ACTUAL


_ACTUAL = (
    r"actual(?:ly)?|truth|true|observed|obs|reference|ref|gold(?: standard)?|ground[ _]truth|real|target|condition"
    r"|act|gt|expected|aktual|verdade(?:ir|r)[oa]|r[ée]el(?:le)?|tatsächlich"
)
_PREDICTED = (
    r"(?:predicted|classified)[ ._]as|predict(?:ed|ions?)?|preds?|classified|(?:index )?test(?: result)?"
    r"|model|output|estimated?|y_?hat"
    r"|prediksi|predicci[oó]n|predich[oa]|pr[ée]dite?|predit[oa]|previst[oa]|vorhersage|vorhergesagt"
)
_WORD = re.compile(
    rf"(?<![a-z])(?:(?P<actual>y_test|{_ACTUAL})|(?:{_PREDICTED}))(?:(?![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
    "|(?P<ja>実際|正解|参照基準|真値|実測|真实|真實|实际|實際|실제|정답)|予測|推定|判定|検査|预测|預測|예측",
    re.IGNORECASE,
)
_NOISE = re.compile(
    r"(?i)(?<![a-z])(class(es)?|labels?|values?|y|as|is|outcome|status)(?![a-z])|[値值값]|クラス|ラベル|結果|の|が|标签|標籤|类别|類別"
)
# For readers that make a grid of their own: its corner, by the rows' axis, and what may follow that.
CORNERS = {MatrixSide.ACTUAL: "Actual \\ Predicted", MatrixSide.PREDICTED: "Predicted \\ Actual"}
POSITIVE_FIRST = "; positive first"
# In an exported matrix of weighted or clustered rows: evaldesk's own words for that, or else the mark.
SAMPLE_MARK = "(of a sample)"
OF_A_SAMPLE = re.compile(
    r"Weighted by “|\d clusters? of “|Clustered by “|」で重み付け|」(の[\d,]+|を)クラスター|\(of a sample\)"
)

_EDGES = " _:：=.()[]（）/\\→↓"
_ROWS_ARE = re.compile(r"(?i)(?:(?P<rows>\brows?\b|行)|\bcol(?:umn)?s?\b|列)\W*(?:are|is|は|が)?\W*(?:the )?")
_POSITIVE_FIRST = re.compile(r"[;；]\s*(positive first|陽性が先)\s*$")


def _axis(word: re.Match[str]) -> MatrixSide:
    return MatrixSide.ACTUAL if word["actual"] or word["ja"] else MatrixSide.PREDICTED


def axes_in(text: str) -> list[MatrixSide]:
    """The axes that a text names, in order."""
    return list(dict.fromkeys(map(_axis, _WORD.finditer(narrow(text)))))


def axis_title(text: str) -> MatrixSide | None:
    """The axis that a cell names, if it says nothing else: `Predicted class`."""
    axes = axes_in(text)
    return axes[0] if len(axes) == 1 and not _NOISE.sub("", _WORD.sub("", narrow(text))).strip(_EDGES) else None


def rows_by_remark(text: str) -> MatrixSide | None:
    """What a remark such as `rows: predicted` makes the rows."""
    for remark in _ROWS_ARE.finditer(text):
        if word := _WORD.match(text, remark.end()):
            return _axis(word) if remark["rows"] else _axis(word).other
    return None


def split_headings(headings: list[str], plain: bool = False) -> tuple[MatrixSide | None, list[str]]:
    """`Predicted cat` and `Predicted dog` as an axis and its classes. `plain` headings are only classes."""
    found = [_WORD.search(narrow(heading)) for heading in headings]
    named = [word for word in found if word]
    if not plain and len(named) == len(headings) and len({word[0].casefold() for word in named}) == 1:
        rests = [(word.string[: word.start()] + word.string[word.end() :]).strip(_EDGES) for word in named]
        if all(rests):
            return _axis(named[0]), [_class_name(rest.lstrip("のが为為")) for rest in rests]
    return None, [_class_name(heading) for heading in headings]


def respelled(headings: list[str], names: list[str]) -> list[str]:
    """The headings as the rows spell them: R writes `X0` for `0`, and `Semi.synthetic` for `Semi-synthetic`."""

    def bare(name: str) -> str:
        return re.sub(r"^[x_](?=\d)|(?<=\w)[\W_]+(?=\w)", "", label_key(name))

    spare = {bare(name): name for name in set(names) - set(headings)}
    exact = set(names)
    return [heading if heading in exact else spare.pop(bare(heading), heading) for heading in headings]


def says_positive_first(corner: str) -> bool:
    return bool(_POSITIVE_FIRST.search(corner))


def _class_name(heading: str) -> str:
    # An apostrophe keeps a spreadsheet from taking the name for a formula.
    return tidy_label(re.sub(r"^'(?=[=+\-@])", "", unicodedata.normalize("NFC", heading)))
