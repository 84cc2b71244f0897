"""The record of what a metric is called, and of how it is explained."""

from dataclasses import dataclass

from evaldesk.messages import Message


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
