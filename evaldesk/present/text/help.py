"""What the Help menu says: a quick start, the gestures, and plain definitions."""

from evaldesk.messages import tr
from evaldesk.present.text.metric_wording import TWO_CLASSES
from evaldesk.present.text.names import CELL_NAMES
from evaldesk.present.text.wording import Wording

Entry = tuple[str, str]  # a heading, and its text


def quick_start() -> list[Entry]:
    return [
        (
            tr("1. Open your model's outputs"),
            tr(
                "Drop a file on the window. It needs a column of true labels, and one of scores or predicted labels. "
                "With no file, use File ▸ New table and type four counts."
            ),
        ),
        (
            tr("2. Drag the line"),
            tr(
                "Actual positives stand above the axis, and actual negatives below. The line cuts them into the four "
                "cells: amber is missed, and red is a false alarm."
            ),
        ),
        (
            tr("3. Read more than one number"),
            tr("Each metric has its interval. Select one to have it explained with your own counts."),
        ),
        (
            tr("4. Read the mistakes"),
            tr("The Rows tab lists the most confident mistakes first. Select a row to see it whole."),
        ),
        (
            tr("5. Try a what-if"),
            tr("Type over any count or metric. Pin what you want to compare later. Undo takes anything back."),
        ),
        (tr("6. Share it"), tr("Export makes a report, a figure or a table of what is on show.")),
    ]


def gestures() -> list[Entry]:
    """The keys that no menu shows."""
    return [
        ("← →", tr("On a plot: step the line")),
        ("Shift+← →", tr("On the histogram: step the second line")),
        ("+ −", tr("On a plot: zoom, as the wheel does")),
        (tr("Shift and drag"), tr("On the histogram: list the rows in that range")),
        ("Page Up, Page Down", tr("On a count: one more, or one fewer")),
        ("F2", tr("Type over the selected count or metric")),
        ("↑ ↓", tr("In Rows: read the next row")),
        ("Esc", tr("Close a message, deselect, or go back to the desk")),
    ]


def definitions() -> list[Entry]:
    cells = {
        "tp": tr("A positive case that the model flagged."),
        "fn": tr("A positive case that the model missed."),
        "fp": tr("A negative case that the model flagged: a false alarm."),
        "tn": tr("A negative case that the model left alone."),
    }
    metrics = {
        "precision": tr("Of the cases that were flagged, the share that really are positive."),
        "recall": tr("Of the cases that really are positive, the share that was flagged."),
        "specificity": tr("Of the cases that really are negative, the share that was left alone."),
        "npv": tr("Of the cases that were left alone, the share that really are negative."),
        "accuracy": tr("The share of all cases that are right. It flatters where one class is rare."),
        "f1": tr("One number for precision and recall together. It is low if either is."),
        "mcc": tr("The correlation of prediction and truth: 1 is perfect, and 0 is guessing."),
        "prevalence": tr("The share of all cases that really are positive."),
        "lr_positive": tr("How many times an alarm multiplies the odds of being positive."),
        "lr_negative": tr("How many times an all-clear multiplies the odds of being positive."),
        "odds_ratio": tr("LR+ divided by LR−: 1 is guessing, and higher is better."),
        "roc_auc": tr("How often a random positive scores higher than a random negative."),
    }
    return [
        (tr("Threshold"), tr("The score from which a case is flagged, that is, predicted positive.")),
        *((f"{CELL_NAMES[key]} ({key.upper()})", text) for key, text in cells.items()),
        *((_with_clinical_name(TWO_CLASSES[key]), text) for key, text in metrics.items()),
        (tr("Interval"), tr("The range in which the true value plausibly lies, given how few cases were seen.")),
        (tr("Sampling weight"), tr("How many of the population a row stands for. It is still only one observation.")),
        (tr("Cluster"), tr("Rows that belong together, such as one patient's. They tell less than as many strangers.")),
        (tr("Second line"), tr("The rows between it and the threshold go to review, and count as rightly decided.")),
        (tr("Tuned"), tr("Measured on the same rows that chose the threshold, which flatters.")),
        (tr("Held out"), tr("Measured on rows that had no say in the threshold: what to expect on new ones.")),
    ]


def _with_clinical_name(wording: Wording) -> str:
    name = str(wording.name)
    clinical = str(wording.clinical or name)
    return clinical if name.lower() in clinical.lower() else f"{name} ({clinical})"
