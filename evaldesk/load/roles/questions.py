"""What to ask when the columns' roles are not clear."""

from collections.abc import Sequence

from evaldesk.errors import Doubt
from evaldesk.load.roles.candidate import Candidate
from evaldesk.load.roles.columns.outputs import is_output, targets
from evaldesk.load.roles.columns.survey import Column, Survey
from evaldesk.load.roles.given import columns_taken
from evaldesk.load.source import Reading
from evaldesk.messages import msg, quoted


def _names(outputs: Sequence[Candidate]) -> tuple[str, ...]:
    return tuple(each.judged.name for each in outputs if each.judged)


def _option(output: Candidate) -> str:
    return "predicted" if output.judged is output.predicted else "score"


def several_outputs(survey: Survey, outputs: Sequence[Candidate]) -> Doubt:
    names, options = _names(outputs), list(dict.fromkeys(map(_option, outputs)))
    name, columns = survey.table.name, quoted(names)
    if options == ["score"] and len(names) >= len(outputs[0].truth.labels) > 2:
        names = tuple(sorted(names, key=survey.place.__getitem__))
        message = msg(
            "In “{name}”, {columns} could be a score for each class. Name them with --class-scores.",
            name=name,
            columns=quoted(names),
        )
        return Doubt(
            message, msg("Are {columns} a score for each class?", columns=quoted(names)), "class_scores", names
        )
    if options == ["score"]:
        message = msg(
            "In “{name}”, any of {columns} could be the score. Name it with --score.", name=name, columns=columns
        )
        question = msg("Any of {columns} could be the score. Which is it?", columns=columns)
    elif options == ["predicted"]:
        message = msg(
            "In “{name}”, any of {columns} could be the predicted labels. Name them with --predicted.",
            name=name,
            columns=columns,
        )
        question = msg("Any of {columns} could be the predicted labels. Which is it?", columns=columns)
    else:
        message = msg(
            "In “{name}”, any of {columns} could be the model’s output. "
            "Name a score with --score, or predicted labels with --predicted.",
            name=name,
            columns=columns,
        )
        question = msg("Any of {columns} could be the model’s output. Which is it?", columns=columns)
    return Doubt(message, question, options[0], names)


def several_truths(survey: Survey, truths: Sequence[Column], outputs: Sequence[Candidate]) -> Doubt:
    """Where the `outputs` are in doubt too, one question asks for both."""
    name, names = survey.table.name, tuple(column.name for column in truths)
    columns = quoted(names)
    if all(column in survey.once(targets, survey) and column.labels.keys() <= {"0", "1"} for column in truths):
        names = tuple(sorted(names, key=survey.place.__getitem__))
        question = msg(
            "In “{name}”, each of {columns} is a truth with outputs of its own.",
            name=name,
            columns=quoted(names),
        )
        message = msg("{fault} Name one with --truth, or all as multi-label output with --labels.", fault=question)
    elif outputs:
        facts = {"columns": columns, "outputs": quoted(_names(outputs))}
        message = msg(
            "In “{name}”, any of {columns} could be the truth, and any of {outputs} the model’s output. "
            "Name them with --truth, and with --score or --predicted.",
            name=name,
            **facts,
        )
        question = msg("Any of {columns} could be the truth, and any of {outputs} the output. Which are they?", **facts)
    else:
        message = msg(
            "In “{name}”, any of {columns} could be the truth. Name it with --truth.", name=name, columns=columns
        )
        question = msg("Any of {columns} could be the truth. Which is it?", columns=columns)
    return Doubt(message, question, "truth", names)


def no_output(survey: Survey, truth: Column) -> Doubt:
    name = survey.table.name
    return Doubt(
        msg(
            "“{name}” seems to have no scores or predicted labels among {columns}. "
            "Name a column with --score or --predicted, or add the file that has them with --join.",
            name=name,
            columns=quoted(survey.table.columns),
        ),
        msg(
            "“{name}” seems to have no scores or predicted labels. Which column, or which second file, has them?",
            name=name,
        ),
        "score",
        tuple(column.name for column in survey.without([truth.name]) if column.numeric and not column.serial),
    )


def no_truth(survey: Survey, given: Reading) -> Doubt:
    name, free = survey.table.name, survey.without(columns_taken(survey.table, given))
    return Doubt(
        msg(
            "“{name}” seems to have no column of true labels among {columns}. "
            "Add the file that has them with --join, or name the column with --truth.",
            name=name,
            columns=quoted(survey.table.columns),
        ),
        msg("“{name}” seems to have no column of true labels. Are they in a second file?", name=name),
        "join",
        tuple(column.name for column in free if column.label_like and not is_output(column)),
    )
