"""A table given by facts about it, such as `recall=0.9`, in place of its counts."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.aiming import MISTAKES_MOVED, cells_aimed_at
from evaldesk.core.metrics.rates import FACTS, RATES, SIZES, Facts, cells_from
from evaldesk.errors import InputError, one_of
from evaldesk.load.counts import narrow, parse_count
from evaldesk.messages import msg
from evaldesk.workspace.edits.counts import whole_cases
from evaldesk.workspace.evaluation import Evaluation, TwoClass
from evaldesk.workspace.metric_keys import SYNONYMS
from evaldesk.workspace.options.forms import Form, matrix_from, named, number

_BEFORE_A_KEY = re.compile(r"[,;、]\s*(?=[a-z]|$)", re.IGNORECASE)  # other commas group thousands, or mark decimals


def _facts(flag: str, allowed: Iterable[str], given: Any) -> Facts:
    items = filter(None, _BEFORE_A_KEY.split(narrow(given))) if isinstance(given, str) else given
    facts: dict[str, float] = {}
    for name, value in named(items, f"{flag} KEY=X,KEY=X"):
        key = one_of(flag, name.strip().lower().replace("-", "_"), dict.fromkeys((*allowed, *SYNONYMS)))
        key = SYNONYMS.get(key, key)
        if key in facts:
            raise InputError(msg("“{key}” is given twice in {name}.", key=key, name=flag))
        facts[key] = parse_count(str(value)) if key in SIZES else number(value)
    return facts


def matrix_or_facts(flag: str, allowed: Iterable[str]) -> Form:
    def parse(given: Any) -> list[list[int]] | Facts:
        is_facts = isinstance(given, Mapping) or (isinstance(given, str) and "=" in narrow(given))
        return _facts(flag, allowed, given) if is_facts else matrix_from(given)

    return Form(parse)


def what_if_from(facts: Facts, evaluation: Evaluation) -> Cells:
    """One metric, or two rates, leave each class its size. Four facts make a table by themselves."""
    if not isinstance(evaluation, TwoClass):
        raise InputError(msg("Rates describe two classes. Choose one class with --positive."))
    cells = whole_cases(evaluation).cells
    if len(facts) == 1:
        [(key, wanted)] = facts.items()
        return cells_aimed_at(one_of("--what-if", key, MISTAKES_MOVED), wanted, cells, evaluation.terms)
    for key in facts:
        one_of("--what-if", key, RATES if len(facts) == 2 else FACTS)
    if evaluation.terms.prevalence is not None and not facts.keys().isdisjoint(("precision", "npv", "accuracy")):
        raise InputError(msg("At another prevalence, give one metric alone, or recall and specificity."))
    sizes = {"positives": cells.positives, "negatives": cells.negatives} if len(facts) == 2 else {}
    return cells_from({**facts, **sizes})
