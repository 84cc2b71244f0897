"""The record of what a metric is called, and of how it is explained."""

from dataclasses import dataclass

from evaldesk.messages import Message, msg

# What metrics of one line and of a policy alike ignore.
NO_PREVALENCE = msg("It ignores how rare “{positive}” is, so it does not say whether an alarm can be trusted.")
NO_ALARMS = msg("It ignores the {fp} false alarms.")
NO_CLASSES = msg("It ignores which class the mistakes fall in, so a rare class hardly counts.")
NO_UNPRICED = msg("It ignores whatever you have not priced.")


@dataclass(frozen=True)
class Wording:
    name: Message
    question: Message
    sentence: Message
    ignores: Message
    formula: str | None = None  # {tp} and the like stand for a cell's symbol or its count
    also: Message | None = None
    clinical: Message | None = None
    remark: Message | None = None  # beside it in a table
    part: str | None = None  # the metric of each class that it averages, which a sentence names as {part}
