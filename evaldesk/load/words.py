"""What the name of a column or of a class says, by the words in `vocabulary`."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from evaldesk.core.data.labels import label_key
from evaldesk.load.counts import narrow
from evaldesk.load.vocabulary import (
    ASIDE,
    BODY,
    COUNTS,
    FILLER,
    IDS,
    LABEL,
    MEASURES,
    METRIC,
    MISSING,
    NEGATION,
    NEGATIVE,
    NO_SUBJECTS,
    PARTNERS,
    PERHAPS_LABEL,
    POSITIVE,
    PREDICTED,
    PREDICTED_ALONE,
    PREDICTED_INSIDE,
    PREDICTED_WHOLE,
    PROBABILITY,
    REPEATS,
    SCORE,
    SCORE_WORDS,
    SETTINGS,
    SETTLED_BY,
    SPLIT,
    SUBJECTS,
    SUMMARY,
    TOTAL,
    TRUTH,
    TRUTH_ALONE,
    TRUTH_INSIDE,
    VERDICT,
    WEIGHT,
)

_remembered = lru_cache(maxsize=2**16)  # every reading of a table asks about the same names


@_remembered
def tokens(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", narrow(name))
    if not spaced.isascii():
        spaced = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", spaced)))
    return tuple(re.findall(r"[a-z]+|\d+|[^\W\da-z_]+", spaced.casefold()))


def _text(name: str) -> str:
    return " ".join(tokens(name))


def _core(name: str) -> set[str]:
    return {token for token in tokens(name) if token not in FILLER and not token.isdigit()}


@_remembered
def truth_rank(name: str) -> int:
    """3 for a name that says "truth", 2 for one that says "label", 1 for a hint, else 0."""
    core, text = _core(name), _text(name)
    if says_predicted(name) or score_rank(name) or re.search(r"\b(true|false) (pos|neg)", text):
        return 0
    if name == "_FROM_" or core & TRUTH or re.search(TRUTH_INSIDE, text):
        return 3
    if core & LABEL and core - LABEL == {"correct"}:
        return 3
    if core and core <= TRUTH_ALONE | LABEL and not (core.isdisjoint(LABEL) and "id" in tokens(name)):
        return 3 if core & TRUTH_ALONE or text == "y test" else 2
    if core & LABEL and core <= LABEL | SETTLED_BY:
        return 2
    if re.fullmatch("ラベル|目的変数|クラス|転帰|标签|類別|类别", text):
        return 2
    return int(bool(core & (LABEL | PERHAPS_LABEL | TRUTH_ALONE) or re.search("ラベル|クラス|診断|結果|フラグ", text)))


@_remembered
def says_predicted(name: str) -> bool:
    core = _core(name)
    if re.fullmatch(PREDICTED_WHOLE, _text(name)) or re.fullmatch(r"_INTO_|I_[A-Za-z]\w+|PGR_\d+", name):  # SAS, SPSS
        return True
    if core & PREDICTED or re.search(PREDICTED_INSIDE, name):
        return True
    return bool(core & PREDICTED_ALONE - {"model"} or (core & LABEL and "model" in core)) and (
        core <= PREDICTED_ALONE | LABEL
    )


@_remembered
def says_verdict(name: str) -> bool:
    """`prediction_correct` tells whether the prediction was right."""
    core = _core(name)
    return bool(core & VERDICT and core <= VERDICT | PREDICTED | {"is", "was"}) or bool(re.search("正[确確誤]$", name))


def says_match(name: str) -> bool:
    """A mark for a right prediction, but also what record linkage and face recognition predict."""
    return "match" in tokens(name)


@_remembered
def says_score(name: str) -> bool:
    """The name is a score's and could not be a predicted label's."""
    return score_rank(re.sub(r"(?i)pred[a-z]*|y_?hat|decision|outputs?|予測|预测|預測", " ", name)) > 0


@_remembered
def score_rank(name: str) -> int:
    """2 for a name that says "a model's output", 1 for a score that may be a feature, such as `credit_score`."""
    text, core = _text(name), _core(name)
    if re.fullmatch(r"PRE_\d+", name):  # SPSS
        return 2
    if re.fullmatch(r"p (val|value|adj)", text):
        return 0
    scoring = {token for token in core if token in SCORE_WORDS or (SCORE.search(token) and token != "scored")}
    if PROBABILITY.search(text) or (scoring and core - scoring <= LABEL | POSITIVE | {"model", "function", "raw"}):
        return 2
    return int(bool(scoring))


@_remembered
def is_plain_score(name: str) -> bool:
    """The name says "score" and nothing else, unlike `p_value` or `true_prob`."""
    own = [token for token in tokens(name) if token not in ("y", "model") and not token.isdigit()]
    return all(token in SCORE_WORDS or SCORE.search(token) or PROBABILITY.search(token) for token in own)


@_remembered
def choice_number(name: str) -> int:
    """Where first, second and third choices have columns of their own, which one this is."""
    numbers = (int(token[:6]) if token.isdecimal() else {"second": 2, "third": 3}.get(token) for token in tokens(name))
    return next(filter(None, numbers), 1)


def choice_place(name: str) -> int | None:
    """The same, only where the name cannot mean anything else."""
    found = re.search(
        r"\b(?:top|choice|rank) (\d{1,3})\b|第 (\d) 候補|\b(first|second|third) (choice|guess)", _text(name)
    )
    return found and int(found[1] or found[2] or ("first", "second", "third").index(found[3]) + 1)


@_remembered
def subject(name: str) -> tuple[str, ...]:
    """What a name is about, without the words for its role: `churn` in `predicted_churn`."""
    roles = (
        TRUTH,
        TRUTH_ALONE,
        LABEL,
        PREDICTED,
        SCORE_WORDS - {"risk"},
        {"score", "scores", "prob", "probs", "proba", "probability"},
    )
    return tuple(token for token in tokens(name) if not any(token in known for known in roles))


@_remembered
def is_named_after(output: str, truth: str) -> bool:
    """As `p_churn` is after `churn`, or `rain` after the `answers.rain` of a joined file."""
    if says_predicted(output) and tuple(token for token in tokens(output) if token not in PREDICTED) == tokens(truth):
        return True
    own = tuple(token for token in subject(truth) if token not in ("is", "has"))
    if not own or truth.endswith(f".{output}"):
        return bool(own)
    if not (says_predicted(output) or score_rank(output)):
        return False
    glued = "".join(own)
    return own == subject(output) or (len(glued) > 3 and glued in "".join(subject(output)))


def shares_subject(output: str, truth: str) -> bool:
    """As `predicted_grade` does with `final_grade`."""
    return says_predicted(output) and bool(subject(output)) and set(subject(output)) < set(subject(truth))


def says_true(name: str) -> bool:
    """As `true_rating` does, although `rating` is a score's word."""
    return not _core(name).isdisjoint(TRUTH | {"expected"}) and not says_predicted(name) and bool(score_rank(name))


def is_pipeline_class(label: str) -> bool:
    """Hugging Face's names, which its models give and no one's own truth has."""
    return bool(re.fullmatch(r"LABEL_\d+|POSITIVE|NEGATIVE", label))


def says_true_class(name: str) -> bool:
    """The score of whichever class is the true one, which no model could give."""
    return bool(score_rank(name) and re.search(r"\b(true|actual|gold|correct|gt) (class|label)\b", _text(name)))


def says_run(name: str) -> bool:
    return _text(name) in ("model", "model name", "classifier", "algorithm", "split", "set", "dataset", "モデル")


def says_split_flag(name: str) -> bool:
    return bool(re.fullmatch(r"(is|in) (train(ing)?|test|val(id(ation)?)?|holdout)( set)?|train(ing)?", _text(name)))


def is_split(label: str) -> bool:
    return bool(re.fullmatch(SPLIT, _text(label)))


@_remembered
def says_setting(name: str) -> bool:
    """A column that is about a score, and is none."""
    return not SETTINGS.isdisjoint(tokens(name)[-1:]) and not _text(name).startswith("recon")  # an anomaly score


def says_logit(name: str) -> bool:
    return bool(re.search(r"logit|log ?(odds|prob|p\b)|ロジット", _text(name)))


@_remembered
def says_confidence(name: str) -> bool:
    return bool(
        re.search(r"\bconf(idence)?\b|certainty|^prediction score$|^(max|top)\b|確信度|信頼度|置信度", _text(name))
    )


@_remembered
def says_id(name: str) -> bool:
    words = [token for token in tokens(name) if not token.isdigit()]
    if not words or truth_rank(name) > 1 or says_predicted(name) or _core(name) == {"category"}:
        return name.strip() == "#"
    glued = re.fullmatch(
        r"(patient|user|customer|sample|subject|case|image|record|item|row|passenger|p|u)id", words[-1]
    )
    return (
        words[-1] in IDS
        or words[0] == "id"
        or bool(glued)
        or words[-1].endswith(("番号", "連番", "序号", "编号", "編號", "번호"))
    )


def says_subject(name: str) -> bool:
    """An ID of someone or something that may have several rows. `education_num` and a row's index are none."""
    words = [token for token in tokens(name) if not token.isdigit()]
    if not words or not NO_SUBJECTS.isdisjoint(words) or truth_rank(name) > 1:
        return False
    stem = re.sub(r" ?(id|no|nr|nbr|num|number|code|name|key|番号)$", "", " ".join(words))
    return stem in SUBJECTS or (says_id(name) and words[-1].endswith("id")) or words[0] == "id"


def says_weight(name: str, beside: Sequence[str] = ()) -> bool:
    """A sampling weight's name, among the other columns' names."""
    if _text(name) in ("weight", "wt", "w") and any(BODY & {*tokens(other)} or other == "h" for other in beside):
        return False
    return bool(WEIGHT.fullmatch(_text(name)))


def says_repeat(name: str) -> bool:
    return not REPEATS.isdisjoint(tokens(name))


@_remembered
def says_aside(name: str) -> bool:
    """A column that describes the row or the run, and is neither the truth nor a model's output."""
    return not (ASIDE | MEASURES).isdisjoint(tokens(name))


def says_quantity(name: str) -> bool:
    return not {"count", "total", "num"}.isdisjoint(tokens(name))


def may_be_outcome(name: str) -> bool:
    """As `five_year_relapse` and `low_birth_weight` may, although they name a measure."""
    return ASIDE.isdisjoint(tokens(name)) and not _core(name) <= MEASURES


@_remembered
def says_count(name: str) -> bool:
    return "".join(token for token in tokens(name) if token not in ("star", "1")) in COUNTS


def may_be_count(name: str) -> bool:
    """A count's name, where each row is a cell of a matrix."""
    return not (COUNTS | {"total", "value", "cases", "samples", "num", "number", "size"}).isdisjoint(tokens(name))


@_remembered
def names_a_role(name: str) -> bool:
    return len(name) < 60 and bool(truth_rank(name) > 1 or score_rank(name) or says_predicted(name) or says_id(name))


def is_missing(cell: str) -> bool:
    return narrow(cell).casefold() in MISSING


def is_summary(cell: str) -> bool:
    return bool(SUMMARY.fullmatch(narrow(cell).casefold()))


def is_metric(name: str) -> bool:
    return bool(re.fullmatch(METRIC, narrow(name).casefold()))


def is_total(cell: str) -> bool:
    return bool(TOTAL.fullmatch(narrow(cell).casefold()))


@_remembered
def polarity(label: str) -> int:
    """1 for a label that means positive, −1 for one that means negative, else 0."""
    key = label_key(label)
    if number := re.fullmatch(r"(?:label[ _])?(-?1|0)", key):
        return 1 if number[1] == "1" else -1
    words = {key} | {token for token in tokens(label) if len(token) > 1 and token not in ("true", "false")}
    if words & (NEGATIVE | {"not"}) or re.fullmatch(r"[a-z ]+\(?-\)?", key):
        return -1
    return int(bool(words & POSITIVE or re.fullmatch(r"[a-z ]+\(?\+\)?", key)))


def named_positive(classes: Sequence[str]) -> int | None:
    """Which of two classes the words make the positive one."""
    if len(classes) != 2:
        return None
    keys = [label_key(name) for name in classes]
    signs = [polarity(name) for name in classes]
    for index in (0, 1):
        own, other = keys[index], keys[1 - index]
        if (signs[index], signs[1 - index]) == (1, -1) or own == NEGATION.sub("", other):
            return index
    for index in (0, 1):
        if not signs[1 - index] and re.fullmatch("positive|陽性|true|yes", keys[index]):
            return index
        if not signs[1 - index] and re.fullmatch("negative|陰性|false|no", keys[index]):
            return 1 - index
    return None


def partner(label: str) -> str:
    """The other class, where a file shows only one."""
    key = label_key(label)
    for pair in PARTNERS:
        if key in pair:
            other = pair[1 - pair.index(key)]
            if label.isupper():
                return other.upper()
            return other.capitalize() if label.istitle() else other
    return f"not {label}"
