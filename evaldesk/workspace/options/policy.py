"""The options of a policy: what the outcomes cost, a second line, and a day's volume."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, TypedDict

from evaldesk.core.data.confusion import MAX_COUNT
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.picks import Rule
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace import ranges
from evaldesk.workspace.edits.volume import terms_of_day
from evaldesk.workspace.evaluation import evaluation_of
from evaldesk.workspace.options.argument_types import Number
from evaldesk.workspace.options.forms import COUNT, NAMED_NUMBERS, TEXT, TEXT_OR_NUMBER, Form, number
from evaldesk.workspace.options.on_show import OnShow
from evaldesk.workspace.options.option import Option, Request, with_value
from evaldesk.workspace.options.prices import priced_terms, prices_text
from evaldesk.workspace.state import Workspace


def _set_prices(workspace: Workspace, priced: Terms, _: Request) -> Workspace:
    return replace(workspace, terms=workspace.terms.with_prices(priced.prices))


def line_setting(given: Any) -> float | Rule:
    return Rule.parse(given) if isinstance(given, str) and given.strip()[:1].isalpha() else number(given)


def _set_review(workspace: Workspace, given: Any, _: Request) -> Workspace:
    """An empty text takes away what a workspace has set."""
    return workspace.with_one_line() if given == "" else workspace.with_second_line(given)


def _review_in_use(shown: OnShow) -> float | str | None:
    rule = shown.workspace.review_rule
    return rule.in_full if rule else shown.evaluation.review


def _set_budget(workspace: Workspace, budget: int, _: Request) -> Workspace:
    if workspace.second_line is None:
        raise InputError(
            msg("--review-budget goes with --review. For the cheapest band give --pick cost --review cost.")
        )
    return with_value(workspace, "terms.review_budget", budget)


def _set_per_day(workspace: Workspace, text: str, request: Request) -> Workspace:
    if "population" in request.given:
        raise InputError(msg("Give only one of --population and --per-day."))
    fields = terms_of_day(evaluation_of(workspace, request.store), text)
    return replace(workspace, terms=replace(workspace.terms, **fields))


def _per_day_in_use(shown: OnShow) -> int | str | None:
    terms = shown.workspace.terms
    return terms.population if terms.per_day else terms.day_column


class PolicyOptions(TypedDict, total=False):
    cost: Annotated[
        str | Mapping[str, Any] | None,
        Option(
            "fn=20,fp=1",
            replace(NAMED_NUMBERS, parse=priced_terms),
            msg("the cost of tp, fn, fp, tn or a review: a number, a column or NUMBER*COLUMN; a gain is negative"),
            "terms",
            check=ranges.prices,
            apply=_set_prices,
            in_use=lambda shown: prices_text(shown.workspace.terms),
        ),
    ]
    unit: Annotated[
        str | None,
        Option(
            "TEXT",
            replace(TEXT, parse=str.strip),
            msg("the unit of money, such as $ or EUR"),
            "view.unit",
            check=ranges.unit,
        ),
    ]
    review: Annotated[
        Number | None,
        Option(
            "X",
            Form(lambda given: given if isinstance(given, str) and not given else line_setting(given)),
            msg("a second line, or a rule for one: the rows between the two lines go to review"),
            apply=_set_review,
            in_use=_review_in_use,
        ),
    ]
    review_budget: Annotated[
        Number | None,
        Option(
            "N",
            COUNT,
            msg("a line that goes by cost sends at most this many rows to review"),
            "terms.review_budget",
            check=ranges.between("--review-budget", 0, MAX_COUNT),
            apply=_set_budget,
        ),
    ]
    per_day: Annotated[
        Number | None,
        Option(
            "N",
            TEXT_OR_NUMBER,
            msg("the rows that arrive a day, or a column of dates; costs, reviews and limits are then a day's"),
            apply=_set_per_day,
            needs_data=True,
            in_use=_per_day_in_use,
        ),
    ]
