"""What the metrics of a policy are called, and how they are explained.

A sentence may use what `metric_wording` lists, with {rp}, {rn}, {acted}, {reviewed}, {cleared}, {decided}, {caught}
and {errors} for a band's counts, and {column} and {at_stake} for the money.
"""

from evaldesk.messages import msg
from evaldesk.present.text.wording import NO_ALARMS, NO_CLASSES, NO_PREVALENCE, NO_UNPRICED, Wording

_PERFECT_REVIEW = msg("It takes every review to come out right, which flatters if reviewers err.")
_NO_WORTH = msg("It does not say whether the reviews are worth their while.")
_HOLDS_HERE = msg("It holds only where “{positive}” is as common as here.")
_FACE_VALUE = msg("It is the amounts themselves, and not what you have priced them at.")
_STRATUM = msg("interval likelihood ratio, stratum-specific likelihood ratio")
_ALL_POSITIVES = "({tp} + {rp} + {fn})"
_ALL_NEGATIVES = "({fp} + {rn} + {tn})"

OF_POLICY = {
    "reviewed": Wording(
        msg("Share reviewed"),
        msg("How much is left to people?"),
        msg("Of all {total}, {reviewed} lie between the two lines and go to review: {percent}."),
        _NO_WORTH,
        "({rp} + {rn}) / n",
        msg("review rate, deferral rate"),
        msg("Share in the grey zone"),
    ),
    "reviews": Wording(
        msg("Reviews"),
        msg("How much work is that?"),
        msg("Of {total} cases, {value} go to review."),
        msg("It is an average, and a busy day will bring more."),
    ),
    "recall_reviewed": Wording(
        msg("Recall with review"),
        msg("How many are not cleared by mistake?"),
        msg("Of the {positives} that really are “{positive}”, {caught} are acted on or reviewed: {percent}."),
        _PERFECT_REVIEW,
        "({tp} + {rp}) / " + _ALL_POSITIVES,
        msg("the recall of the second line"),
        msg("Sensitivity with review"),
    ),
    "errors_left": Wording(
        msg("Errors left"),
        msg("How often is it wrong when nobody looks?"),
        msg("Of the {decided} that are decided automatically, {errors} are wrong: {percent}."),
        NO_CLASSES,
        "({fn} + {fp}) / ({tp} + {fn} + {fp} + {tn})",
        msg("selective risk"),
    ),
    "pv_acted": Wording(
        msg("Precision when acting"),
        msg("Can an alarm be trusted?"),
        msg("Of the {acted} that are acted on, {tp} really are “{positive}”: {percent}."),
        _HOLDS_HERE,
        "{tp} / ({tp} + {fp})",
        clinical=msg("PPV when ruled in"),
    ),
    "pv_reviewed": Wording(
        msg("Positives in review"),
        msg("What do the reviews find?"),
        msg("Of the {reviewed} that are reviewed, {rp} really are “{positive}”: {percent}."),
        _HOLDS_HERE,
        "{rp} / ({rp} + {rn})",
        clinical=msg("Risk in the grey zone"),
    ),
    "pv_cleared": Wording(
        msg("NPV when clearing"),
        msg("Can an all-clear be trusted?"),
        msg("Of the {cleared} that are cleared, {tn} really are “{negative}”: {percent}."),
        _HOLDS_HERE,
        "{tn} / ({tn} + {fn})",
        clinical=msg("NPV when ruled out"),
    ),
    "lr_acted": Wording(
        msg("LR when acting"),
        msg("How much does an alarm raise the odds?"),
        msg("A score past the first line multiplies the odds of “{positive}” by {value}."),
        NO_PREVALENCE,
        f"({{tp}} / {_ALL_POSITIVES}) / ({{fp}} / {_ALL_NEGATIVES})",
        _STRATUM,
        msg("LR when ruled in"),
    ),
    "lr_reviewed": Wording(
        msg("LR in review"),
        msg("Does a score between the lines say anything?"),
        msg("A score between the lines multiplies the odds of “{positive}” by {value}. At 1 it says nothing."),
        NO_PREVALENCE,
        f"({{rp}} / {_ALL_POSITIVES}) / ({{rn}} / {_ALL_NEGATIVES})",
        _STRATUM,
        msg("LR in the grey zone"),
    ),
    "lr_cleared": Wording(
        msg("LR when clearing"),
        msg("How much does an all-clear lower the odds?"),
        msg("A score that is cleared multiplies the odds of “{positive}” by {value}."),
        NO_PREVALENCE,
        f"({{fn}} / {_ALL_POSITIVES}) / ({{tn}} / {_ALL_NEGATIVES})",
        _STRATUM,
        msg("LR when ruled out"),
    ),
    "policy_cost": Wording(
        msg("Cost"),
        msg("What do the outcomes and the reviews add up to?"),
        msg("At the costs that you gave, these {total} cases cost {value}, with their reviews."),
        _PERFECT_REVIEW,
    ),
    "saving": Wording(
        msg("Saving"),
        msg("What is it worth, beside doing nothing?"),
        msg("Clearing all {total} cases unseen would cost {nothing}. This saves {value} of that."),
        NO_UNPRICED,
    ),
    "money_caught": Wording(
        msg("Money caught"),
        msg("How much money was stopped?"),
        msg("The “{positive}” that are caught have “{column}” of {value}, out of {at_stake}."),
        _FACE_VALUE,
    ),
    "money_missed": Wording(
        msg("Money missed"),
        msg("How much money got through?"),
        msg("The “{positive}” that are missed have “{column}” of {value}, out of {at_stake}."),
        _FACE_VALUE,
    ),
    "money_blocked": Wording(
        msg("Money wrongly blocked"),
        msg("How much good money was stopped?"),
        msg("The “{negative}” that are flagged by mistake have “{column}” of {value}."),
        _FACE_VALUE,
    ),
    "money_share": Wording(
        msg("Share of money caught"),
        msg("Are the large ones caught?"),
        msg("Of the {at_stake} in “{column}” of all “{positive}”, {percent} is caught."),
        NO_ALARMS,
        also=msg("value detection rate, recall by amount"),
    ),
}
