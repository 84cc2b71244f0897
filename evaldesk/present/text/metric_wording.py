"""What each metric is called, and how it is explained.

A sentence may use {positive} and {negative} for the class names; {tp}, {fn}, {fp}, {tn}, {positives}, {negatives},
{flagged}, {passed}, {right} and {total} for the counts; and {value} or {percent} for the metric itself.
"""

from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.messages import Message, current_language, msg, speaking, tr
from evaldesk.present.text.numbers import TOTAL_KEYS
from evaldesk.present.text.policy_wording import OF_POLICY
from evaldesk.present.text.wording import NO_ALARMS, NO_CLASSES, NO_PREVALENCE, NO_UNPRICED, Wording
from evaldesk.workspace.evaluation import Evaluation, ManyClass

_NO_TN = msg("It ignores the {tn} true negatives, so it changes when the classes are swapped.")
_NO_THRESHOLD = msg("It ignores the threshold: it judges the scores, and not your decision.")
_NO_COSTS = msg("It ignores that one kind of mistake may matter more than another.")
_NO_SIZES = msg("It ignores the classes' sizes: a rare class counts as much as a common one.")
_NO_RARE = msg("It all but ignores rare classes.")
_NO_QUALITY = msg("It does not say whether any prediction was right.")

TWO_CLASSES = {
    "precision": Wording(
        msg("Precision"),
        msg("Can an alarm be trusted?"),
        msg("Of the {flagged} predicted “{positive}”, {tp} really are: {percent}."),
        msg("It ignores the {fn} that were missed."),
        "{tp} / ({tp} + {fp})",
        msg("positive predictive value (PPV)"),
        msg("PPV"),
    ),
    "recall": Wording(
        msg("Recall"),
        msg("How many were found?"),
        msg("Of the {positives} that really are “{positive}”, {tp} were found: {percent}."),
        NO_ALARMS,
        "{tp} / ({tp} + {fn})",
        msg("sensitivity, true positive rate (TPR), hit rate"),
        msg("Sensitivity"),
    ),
    "f1": Wording(
        msg("F1"),
        msg("Are precision and recall both good?"),
        msg("{tp} “{positive}” were caught, against {fn} missed and {fp} false alarms: {value}."),
        _NO_TN,
        "2·{tp} / (2·{tp} + {fp} + {fn})",
        msg("F-measure, Dice coefficient, the harmonic mean of precision and recall"),
    ),
    "mcc": Wording(
        msg("MCC"),
        msg("Do the predictions follow the truth?"),
        msg("Predicting “{positive}” and really being “{positive}” have a correlation of {value}."),
        _NO_COSTS,
        "({tp}·{tn} − {fp}·{fn}) / √(({tp} + {fp})({tp} + {fn})({tn} + {fp})({tn} + {fn}))",
        msg("Matthews correlation coefficient, phi coefficient"),
    ),
    "accuracy": Wording(
        msg("Accuracy"),
        msg("How often is it right?"),
        msg("Of all {total}, {right} were predicted rightly: {percent}."),
        NO_CLASSES,
        "({tp} + {tn}) / ({tp} + {fn} + {fp} + {tn})",
        msg("proportion correct, one minus the error rate"),
    ),
    "specificity": Wording(
        msg("Specificity"),
        msg("Are the others left alone?"),
        msg("Of the {negatives} that really are “{negative}”, {tn} were predicted so: {percent}."),
        msg("It ignores all {positives} that are “{positive}”."),
        "{tn} / ({tn} + {fp})",
        msg("true negative rate (TNR), one minus the false positive rate"),
    ),
    "npv": Wording(
        msg("NPV"),
        msg("Can an all-clear be trusted?"),
        msg("Of the {passed} predicted “{negative}”, {tn} really are: {percent}."),
        NO_ALARMS,
        "{tn} / ({tn} + {fn})",
        msg("negative predictive value"),
    ),
    "fbeta": Wording(
        msg("F{beta}"),
        msg("Precision and recall, when one matters more"),
        msg("Counting each of the {fn} misses as {beta2} of the {fp} false alarms, the score is {value}."),
        _NO_TN,
        "(1 + {beta2})·{tp} / ((1 + {beta2})·{tp} + {beta2}·{fn} + {fp})",
        msg("F-beta"),
    ),
    "balanced_accuracy": Wording(
        msg("Balanced accuracy"),
        msg("How often is it right, if the classes were equally large?"),
        msg("The shares of “{positive}” and of “{negative}” that were predicted rightly average {percent}."),
        NO_PREVALENCE,
        "({tp} / ({tp} + {fn}) + {tn} / ({tn} + {fp})) / 2",
        msg("the macro average of recall"),
    ),
    "kappa": Wording(
        msg("Kappa"),
        msg("How much better than chance agreement?"),
        msg("Of the way from chance agreement to perfect agreement, the predictions cover {percent}."),
        _NO_COSTS,
        "2·({tp}·{tn} − {fp}·{fn}) / (({tp} + {fp})({fp} + {tn}) + ({tp} + {fn})({fn} + {tn}))",
        msg("Cohen's kappa, Heidke skill score"),
    ),
    "youden": Wording(
        msg("Youden's J"),
        msg("How far above guessing?"),
        msg("The share of “{positive}” that is flagged, less the share of “{negative}” that is, comes to {value}."),
        NO_PREVALENCE,
        "{tp} / ({tp} + {fn}) − {fp} / ({fp} + {tn})",
        msg("informedness, sensitivity + specificity − 1"),
    ),
    "lr_positive": Wording(
        msg("LR+"),
        msg("How much does an alarm raise the odds?"),
        msg("A prediction of “{positive}” multiplies the odds of “{positive}” by {value}."),
        NO_PREVALENCE,
        "({tp} / ({tp} + {fn})) / ({fp} / ({fp} + {tn}))",
        msg("positive likelihood ratio"),
    ),
    "lr_negative": Wording(
        msg("LR−"),
        msg("How much does an all-clear lower the odds?"),
        msg("A prediction of “{negative}” multiplies the odds of “{positive}” by {value}."),
        NO_PREVALENCE,
        "({fn} / ({tp} + {fn})) / ({tn} / ({fp} + {tn}))",
        msg("negative likelihood ratio"),
    ),
    "odds_ratio": Wording(
        msg("Odds ratio"),
        msg("How far apart are an alarm and an all-clear?"),
        msg("The odds of “{positive}” are {value} times as high after an alarm as after an all-clear."),
        _NO_COSTS,
        "({tp}·{tn}) / ({fp}·{fn})",
        msg("diagnostic odds ratio (DOR), LR+ / LR−"),
        msg("Diagnostic odds ratio"),
    ),
    "chi_square": Wording(
        msg("χ²"),
        msg("Could the agreement be chance?"),
        msg("It is {value} here. Predictions that are unrelated to the truth exceed 3.84 only one time in twenty."),
        msg("It grows with the number of rows, so it does not say how good the model is."),
        "n·({tp}·{tn} − {fp}·{fn})² / (({tp} + {fp})({tp} + {fn})({tn} + {fp})({tn} + {fn}))",
        msg("Pearson's chi-squared statistic, without continuity correction"),
    ),
    "prevalence": Wording(
        msg("Prevalence"),
        msg("How common is the positive class?"),
        msg("Of all {total}, {positives} really are “{positive}”: {percent}."),
        _NO_QUALITY,
        "({tp} + {fn}) / ({tp} + {fn} + {fp} + {tn})",
        msg("base rate, prior probability"),
    ),
    "flagged": Wording(
        msg("Share flagged"),
        msg("How much is there to review?"),
        msg("Of all {total}, {flagged} are predicted “{positive}”: {percent}."),
        _NO_QUALITY,
        "({tp} + {fp}) / ({tp} + {fn} + {fp} + {tn})",
        msg("alert rate, selection rate"),
    ),
    "cost": Wording(
        msg("Cost"),
        msg("What do the outcomes add up to?"),
        msg("At the costs that you gave, these {total} rows cost {value}."),
        NO_UNPRICED,
        "{cost_tp}·{tp} + {cost_fn}·{fn} + {cost_fp}·{fp} + {cost_tn}·{tn}",
    ),
    "roc_auc": Wording(
        msg("ROC AUC"),
        msg("Do the scores put the classes in order?"),
        msg(
            "Take one “{positive}” and one “{negative}” at random: the scores order them rightly {percent} of the time."
        ),
        NO_PREVALENCE,
        also=msg("area under the ROC curve, AUROC, c-statistic"),
    ),
    "average_precision": Wording(
        msg("Average precision"),
        msg("How clean is the top of the ranking?"),
        msg("Going down the scores, precision averages {value} at the places where a “{positive}” is found."),
        _NO_THRESHOLD,
        also=msg("AP, area under the precision–recall curve"),
    ),
    "brier": Wording(
        msg("Brier score"),
        msg("How near are the probabilities to what happened?"),
        msg(
            "The squared gap between the probability of “{positive}” and the outcome averages {value}. Lower is better."
        ),
        _NO_THRESHOLD,
        also=msg("mean squared error of the probabilities"),
    ),
    "log_loss": Wording(
        msg("Log loss"),
        msg("How surprised is the model by the truth?"),
        msg("Minus the logarithm of the probability given to the true class averages {value}. Lower is better."),
        _NO_THRESHOLD,
        also=msg("cross-entropy, negative log-likelihood"),
    ),
    "calibration_slope": Wording(
        msg("Calibration slope"),
        msg("Is the model too sure of itself?"),
        msg("The slope is {value}. Below 1 the probabilities are too extreme, and above 1 too timid."),
        _NO_THRESHOLD,
    ),
    "calibration_intercept": Wording(
        msg("Calibration intercept"),
        msg("Are the probabilities too high or too low overall?"),
        msg("The intercept is {value}. Above 0 “{positive}” is more common than predicted, and below 0 rarer."),
        _NO_THRESHOLD,
        also=msg("calibration in the large"),
    ),
    "net_benefit": Wording(
        msg("Net benefit"),
        msg("Does acting on it do more good than harm?"),
        msg("Acting on the predictions is worth as much as finding {value} “{positive}” a row with no false alarm."),
        msg("It takes the threshold as your exchange rate between misses and false alarms, meant or not."),
        "({tp} − {fp}·{t} / (1 − {t})) / n",
    ),
}


_MACRO = msg("Each class's {part}, averaged over the classes, comes to {value}.")


def _macro(name: Message, part: str) -> Wording:
    return Wording(name, msg("How does a typical class fare?"), _MACRO, _NO_SIZES, part=part)


def _weighted(name: Message, part: str) -> Wording:
    sentence = msg("Each class's {part}, weighted by its number of rows, comes to {value}.")
    return Wording(name, msg("How does the class of a typical row fare?"), sentence, _NO_RARE, part=part)


MANY_CLASSES = {
    "accuracy": Wording(
        msg("Accuracy"),
        msg("How often is it right?"),
        msg("Of all {total}, {right} were predicted rightly: {percent}."),
        _NO_RARE,
        also=msg("the micro average of precision, of recall and of F1, which are all this one number"),
        remark=msg("the micro average"),
    ),
    "precision_macro": _macro(msg("Macro precision"), "precision"),
    "recall_macro": _macro(msg("Macro recall"), "recall"),
    "f1_macro": _macro(msg("Macro F1"), "f1"),
    "precision_weighted": _weighted(msg("Weighted precision"), "precision"),
    "recall_weighted": _weighted(msg("Weighted recall"), "recall"),
    "f1_weighted": _weighted(msg("Weighted F1"), "f1"),
    "balanced_accuracy": Wording(
        msg("Balanced accuracy"),
        msg("How often is it right, if the classes were equally large?"),
        _MACRO,
        _NO_SIZES,
        also=msg("the macro average of recall"),
        part="recall",
    ),
    "kappa": Wording(
        TWO_CLASSES["kappa"].name,
        TWO_CLASSES["kappa"].question,
        TWO_CLASSES["kappa"].sentence,
        _NO_COSTS,
        also=TWO_CLASSES["kappa"].also,
    ),
    "mcc": Wording(
        msg("MCC"),
        msg("Do the predictions follow the truth?"),
        msg("The predicted class and the actual class have a correlation of {value}."),
        _NO_COSTS,
        also=msg("Matthews correlation coefficient, Gorodkin's Rₖ"),
    ),
    "kappa_quadratic": Wording(
        msg("Quadratic kappa"),
        msg("How near are the grades, beyond chance?"),
        msg("With each mistake weighing the square of the grades that it is off, the agreement is {value}."),
        msg("It ignores how far apart the numbers are: only their order counts."),
        also=msg("quadratic weighted kappa, QWK"),
    ),
    "roc_auc": Wording(
        msg("ROC AUC"),
        msg("Do the scores put the classes in order?"),
        msg("Take a row from each of two classes: either class's score orders them rightly {percent} of the time."),
        _NO_SIZES,
        also=msg("Hand and Till's M, one-versus-one macro AUC"),
    ),
    "log_loss": TWO_CLASSES["log_loss"],
    "brier": Wording(
        TWO_CLASSES["brier"].name,
        TWO_CLASSES["brier"].question,
        msg("The squared gaps of all classes' probabilities to the outcome add up to {value} a row, of at most 2."),
        _NO_THRESHOLD,
    ),
    "overconfidence": Wording(
        msg("Overconfidence"),
        msg("Is the model too sure of itself?"),
        msg("The mean top score less the share that is right is {value}. Above 0 it is too sure, and below too timid."),
        msg("It ignores that being too sure of some rows may cancel being too timid about others."),
    ),
    "calibration_error": Wording(
        msg("Calibration error"),
        msg("Can the top score be taken at its word?"),
        msg("In 15 bins of the top score, it is off the share that is right by {value} on average."),
        msg("Chance alone raises it, the more so the fewer the rows, so it has no interval."),
        also=msg("expected calibration error, ECE"),
    ),
    "answered": Wording(
        msg("Share answered"),
        msg("How much is not set aside for review?"),
        msg("Of all {trials}, {hits} have a top score that reaches the threshold: {percent}."),
        _NO_QUALITY,
        also=msg("coverage"),
    ),
    **{
        f"top_{k}": Wording(
            msg("Top-{k} accuracy", k=k),
            msg("Is the truth among its best guesses?"),
            msg("For {hits} of all {trials}, the true class has one of the {k} highest scores: {percent}.", k=k),
            _NO_THRESHOLD,
        )
        for k in (2, 3, 5)
    },
}


_NO_LABEL_SIZES = msg("It ignores the labels' sizes: a rare label counts as much as a common one.")


def _micro(name: Message, part: str) -> Wording:
    sentence = msg("With the cells of all labels added up, {part} comes to {value}.")
    return Wording(
        name, msg("How do all labels fare together?"), sentence, msg("It all but ignores rare labels."), part=part
    )


def _over_labels(name: Message, part: str) -> Wording:
    sentence = msg("Each label's {part}, averaged over the labels, comes to {value}.")
    return Wording(name, msg("How does a typical label fare?"), sentence, _NO_LABEL_SIZES, part=part)


MANY_LABELS = {
    "precision_micro": _micro(msg("Micro precision"), "precision"),
    "recall_micro": _micro(msg("Micro recall"), "recall"),
    "f1_micro": _micro(msg("Micro F1"), "f1"),
    "precision_macro": _over_labels(msg("Macro precision"), "precision"),
    "recall_macro": _over_labels(msg("Macro recall"), "recall"),
    "f1_macro": _over_labels(msg("Macro F1"), "f1"),
    "roc_auc_macro": _over_labels(msg("Macro ROC AUC"), "roc_auc"),
    "average_precision_macro": _over_labels(msg("Mean average precision"), "average_precision"),
    "exact_match": Wording(
        msg("Exact match"),
        msg("How often is every label right?"),
        msg("Of all {trials} rows, {hits} have every label right: {percent}."),
        msg("It ignores how many labels are wrong in a row, and a row with no label is easily right."),
        also=msg("subset accuracy"),
    ),
    "hamming_loss": Wording(
        msg("Hamming loss"),
        msg("How many of the decisions are wrong?"),
        msg("Of all {total} decisions, one for each row and label, {percent} are wrong. Lower is better."),
        msg("It flatters where labels are rare, since predicting none is then mostly right."),
    ),
}

_ALIKE_WITH_BAND = ("precision", "specificity", "lr_positive", "prevalence", "flagged")


def wording_of(key: str, evaluation: Evaluation) -> Wording:
    """Among many classes, each one's own precision, recall and F1 are worded as for two."""
    if isinstance(evaluation, ManyClass) and key in MANY_CLASSES:
        return MANY_CLASSES[key]
    if evaluation.loaded.label_names and key in MANY_LABELS:
        return MANY_LABELS[key]
    return OF_POLICY.get(key) or TWO_CLASSES[key]


def metric_name(key: str, evaluation: Evaluation) -> str:
    wording = wording_of(key, evaluation)
    name = wording.clinical if evaluation.view.clinical and wording.clinical else wording.name
    if evaluation.terms.per_day and key in TOTAL_KEYS:
        return tr("{metric} a day", metric=name)
    return name.filled(beta=f"{evaluation.terms.beta:g}")


def ignores_band(key: str, evaluation: Evaluation) -> bool:
    """Whether it is of the first line alone, and would differ if the reviews counted."""
    metric = TWO_CLASS_METRICS.get(key)
    return evaluation.review is not None and metric is not None and not metric.measure and key not in _ALIKE_WITH_BAND


def value_name(key: str, evaluation: Evaluation) -> str:
    """For where its value is given."""
    name = metric_name(key, evaluation)
    return tr("{metric} without review", metric=name) if ignores_band(key, evaluation) else name


def traded_keys(evaluation: Evaluation) -> tuple[str, str]:
    """The two metrics between which a threshold is usually said to trade."""
    return ("recall", "specificity") if evaluation.view.clinical else ("precision", "recall")


def glossed_name(key: str, evaluation: Evaluation) -> str:
    """With the English beside a main term, since translations of these are so often mixed up."""
    name = value_name(key, evaluation)
    is_main = key in ("precision", "recall", "f1", "accuracy", "specificity", "npv")
    if current_language() == "en" or not is_main or ignores_band(key, evaluation):
        return name
    with speaking("en"):
        english = metric_name(key, evaluation)
    return name if english in name else f"{name} ({english})"
