"""What the names of columns and classes say, in English and Japanese."""

import re
from collections.abc import Sequence
from functools import lru_cache

from evaldesk.core.labels import label_key
from evaldesk.load.counts import narrow


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Never a class. The other words for "missing" may be one: `NA` is also North America.
ERRORS = _set(r"nan <na> #n/a #na \n #div/0! #value! #ref! #num! #name? #null! -nan") | {""}
MISSING = ERRORS | _set("na n/a n.a. null none nil missing ? . - -- — – 欠損 欠測")

_TRUTH = _set("truth true actual actuals gold gt groundtruth observed ytrue ytest")
_TRUTH_ALONE = _set("obs reference ref real expected answer answers solution annotation")
_LABEL = _set("label labels target targets y class classes outcome outcomes lbl")
_PERHAPS_LABEL = _set("response diagnosis category status event disease result condition is has")
_FILLER = _set("name id idx index value values col column binary bin test val valid eval str text code of the ground")
_PREDICTED = _set("pred preds predict predicted prediction predictions ypred yhat hat guess estimate estimated")
_PREDICTED_ALONE = _set("output outputs decision model argmax scored classification inferred")
_PROBABILITY = re.compile(
    r"prob(?!lem|e|and|ation)|pred(?!ator|nis)|logit|log ?odds|posterior|確率|予測|概率|预测|機率"
)
_SCORE = re.compile(
    r"score|confidence|likelihood|propensity|スコア|得点|点数|異常度|確信度|信頼度|リスク|尤度|分数|得分"
)
_SCORE_WORDS = _set("p phat yhat hat conf risk margin rating decision softmax sigmoid output outputs certainty")
_IDS = _set("id ids idx index row rownum no num number nr inst instance guid uuid key serial unnamed case seq filename")
_ASIDE = _set("fold resample split set subset partition epoch seed step run batch sex gender site group 性別")
_ASIDE |= _set("weight weights age year date time timestamp loss error correct match threshold cutoff 年齢 重み")
_SETTINGS = _set("id threshold cutoff time ms loss error std rank")
_COUNTS = _set("n count counts cnt freq frequency nrows 件数 度数 人数 個数 頻度")

_POSITIVE = _set(
    "true t yes y positive pos + spam fraud fraudulent malignant abnormal anomaly present diseased disease sick "
    "detected 陽性 正例 はい あり 有 有り 真 該当 異常 悪性 ○ 〇 阳性 양성 positiv ja oui sí wahr vrai"
)
_NEGATIVE = _set(
    "false f no n negative neg - ham legit legitimate benign normal absent healthy control none "
    "陰性 負例 いいえ なし 無 無し 偽 非該当 正常 良性 × 阴性 음성 negativ nein non falsch faux"
)
_PARTNERS = [("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("y", "n"), ("positive", "negative")]
_PARTNERS += [("pos", "neg"), ("spam", "ham"), ("陽性", "陰性"), ("はい", "いいえ"), ("あり", "なし")]
_NEGATION = re.compile(r"^(?:not|non|no)[\s_-]*|^[非不]")

_METRIC = (
    r"((test|val|validation|train|overall|total|final|mean|average|avg|macro|micro|weighted|balanced|roc|pr"
    r"|top.?\d)[ _-]?)*"
    r"(accuracy|acc|auc|auroc|auprc|precision|recall|f1|f.measure|mcc|kappa|sensitivity|specificity|[np]pv|[tf]pr|brier"
    r"|log.?loss|error.rate|正解率|適合率|再現率|感度|特異度|准确率|準確率|正确率|精确率|召回率|정확도)"
    r"([ _-]?(score|macro|micro|weighted|roc|分数|値|值))*"
)
_SUMMARY = re.compile(
    r"(grand |sub ?|column |row )?(totals?|sum|all|overall|mean|average|avg|median|std|sd|min|max|count|summary"
    rf"|metrics?|(in)?correct|{_METRIC}|合計|総計|小計|計|平均|件数|全体|合计|总计|總計)(\s*[:=(].*|\s+\d.*)?"
    r"|\(?\d+ (rows?|records?|件)\b.*|(source|notes?|n)\s*[:=].*"
)
_TOTAL = re.compile(r"(grand |row |column |col )?(totals?|sum|all|__all__)|合計|総計|計|全体|合计|总计|總計|합계")


@lru_cache(maxsize=2**16)
def tokens(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", narrow(name))
    return tuple(re.findall(r"[a-z]+|\d+|[^\W\da-z_]+", spaced.casefold()))


def _text(name: str) -> str:
    return " ".join(tokens(name))


def _core(name: str) -> set[str]:
    return {token for token in tokens(name) if token not in _FILLER and not token.isdigit()}


def truth_rank(name: str) -> int:
    """3 for a name that says "truth", 2 for one that says "label", 1 for a hint, else 0."""
    core, text = _core(name), _text(name)
    if says_predicted(name) or score_rank(name) or re.search(r"\b(true|false) (pos|neg)", text):
        return 0
    if core & _TRUTH or re.search("正解|答え|実際|真値|実測|正答|教師|真の|真实|真實|实际|確定診断", text):
        return 3
    if core & _LABEL and core - _LABEL == {"correct"}:
        return 3
    if core and core <= _TRUTH_ALONE | _LABEL and not (core.isdisjoint(_LABEL) and "id" in tokens(name)):
        return 3 if core & _TRUTH_ALONE or text == "y test" else 2
    if re.fullmatch("ラベル|目的変数|クラス|転帰|标签|類別|类别", text):
        return 2
    return int(
        bool(core & (_LABEL | _PERHAPS_LABEL | _TRUTH_ALONE) or re.search("ラベル|クラス|診断|結果|フラグ", text))
    )


def says_predicted(name: str) -> bool:
    core = _core(name)
    if re.fullmatch(r"(index )?test( result)?|top \d( class| label)?|検査(結果)?", _text(name)):
        return True
    if core & _PREDICTED or re.search("予測|推定|判定|予想|推論|预测|預測", name):
        return True
    return bool(core & _PREDICTED_ALONE - {"model"} or (core & _LABEL and "model" in core)) and (
        core <= _PREDICTED_ALONE | _LABEL
    )


def says_score(name: str) -> bool:
    """The name is a score's and could not be a predicted label's."""
    return score_rank(re.sub(r"(?i)pred[a-z]*|y_?hat|decision|outputs?|予測|预测", " ", name)) > 0


def score_rank(name: str) -> int:
    """2 for a name that says "a model's output", 1 for a score that may be a feature, such as `credit_score`."""
    text, core = _text(name), _core(name)
    scoring = {token for token in core if token in _SCORE_WORDS or (_SCORE.search(token) and token != "scored")}
    if _PROBABILITY.search(text) or (scoring and core - scoring <= _LABEL | _POSITIVE | {"model", "function", "raw"}):
        return 2
    return int(bool(scoring))


def is_plain_score(name: str) -> bool:
    """The name says "score" and nothing else, unlike `p_value` or `true_prob`."""
    own = [token for token in tokens(name) if token not in ("y", "model") and not token.isdigit()]
    return all(token in _SCORE_WORDS or _SCORE.search(token) or _PROBABILITY.search(token) for token in own)


def choice_number(name: str) -> int:
    """Where first, second and third choices have columns of their own, which one this is."""
    numbers = (int(token[:6]) if token.isdecimal() else {"second": 2, "third": 3}.get(token) for token in tokens(name))
    return next(filter(None, numbers), 1)


def says_setting(name: str) -> bool:
    """A column that is about a score, and is none."""
    return not _SETTINGS.isdisjoint(tokens(name)[-1:])


def says_logit(name: str) -> bool:
    return bool(re.search(r"logit|log ?(odds|prob|p\b)|ロジット", _text(name)))


def says_confidence(name: str) -> bool:
    return bool(re.search(r"\bconf(idence)?\b|certainty|^prediction score$|^(max|top)\b|確信度|信頼度", _text(name)))


def says_id(name: str) -> bool:
    words = [token for token in tokens(name) if not token.isdigit()]
    if not words or truth_rank(name) > 1 or says_predicted(name):
        return name.strip() == "#"
    glued = re.fullmatch(
        r"(patient|user|customer|sample|subject|case|image|record|item|row|passenger|p|u)id", words[-1]
    )
    return words[-1] in _IDS or words[0] == "id" or bool(glued) or words[-1].endswith(("番号", "連番"))


def says_aside(name: str) -> bool:
    """A column that describes the row or the run, and is neither the truth nor a model's output."""
    return not _ASIDE.isdisjoint(tokens(name))


def says_count(name: str) -> bool:
    return "".join(token for token in tokens(name) if token not in ("star", "1")) in _COUNTS


def names_a_role(name: str) -> bool:
    return len(name) < 60 and bool(truth_rank(name) > 1 or score_rank(name) or says_predicted(name) or says_id(name))


def is_missing(cell: str) -> bool:
    return narrow(cell).casefold() in MISSING


def is_summary(cell: str) -> bool:
    return bool(_SUMMARY.fullmatch(narrow(cell).casefold()))


def is_metric(name: str) -> bool:
    return bool(re.fullmatch(_METRIC, narrow(name).casefold()))


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(narrow(cell).casefold()))


def polarity(label: str) -> int:
    """1 for a label that means positive, −1 for one that means negative, else 0."""
    key = label_key(label)
    if number := re.fullmatch(r"(?:label[ _])?(-?1|0)", key):
        return 1 if number[1] == "1" else -1
    words = {key} | {token for token in tokens(label) if len(token) > 1 and token not in ("true", "false")}
    if words & (_NEGATIVE | {"not"}) or re.fullmatch(r"[a-z ]+\(?-\)?", key):
        return -1
    return int(bool(words & _POSITIVE or re.fullmatch(r"[a-z ]+\(?\+\)?", key)))


def named_positive(classes: Sequence[str]) -> int | None:
    """Which of two classes the words make the positive one."""
    if len(classes) != 2:
        return None
    keys = [label_key(name) for name in classes]
    signs = [polarity(name) for name in classes]
    for index in (0, 1):
        own, other = keys[index], keys[1 - index]
        if (signs[index], signs[1 - index]) == (1, -1) or own == _NEGATION.sub("", other):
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
    for pair in _PARTNERS:
        if key in pair:
            other = pair[1 - pair.index(key)]
            return other.upper() if label.isupper() else other.capitalize() if label.istitle() else other
    return f"not {label}"
