"""Tables that cannot be judged, each refused as what it is."""

from evaldesk.errors import InputError
from evaldesk.load import words
from evaldesk.load.survey import Survey
from evaldesk.messages import msg


def only_metrics(name: str) -> InputError:
    return InputError(
        msg("“{name}” is a table of metrics. Open the predictions, or the counts, that they came from.", name=name)
    )


def refuse_metrics(survey: Survey) -> None:
    """Metrics across or down. Beside a truth and a prediction, they are each row's own."""
    columns = survey.without(())
    if any(words.truth_rank(column.name) == 3 and column.label_like for column in columns):
        return
    across = [column.name for column in columns if words.is_metric(column.name.rpartition(".")[2])]
    plainly = {"precision", "recall"} <= {name.casefold() for name in across}
    scored = not plainly and any(words.score_rank(column.name) == 2 for column in columns)
    first = survey.table.sample.to_series().head(20).to_list()
    down = [cell for cell in first if isinstance(cell, str) and words.is_metric(cell)]
    if (len(across) > 1 and not scored) or len(set(down)) > max(1, len(first) / 2):
        raise only_metrics(survey.table.name)
