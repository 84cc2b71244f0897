import inspect
import re
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import pytest

import evaldesk
from evaldesk.api.output_options import OUTPUT_OPTIONS
from evaldesk.core.data.class_order import ORDERS
from evaldesk.export.reports.printout import FORMATS
from evaldesk.messages import LANGUAGES
from evaldesk.workspace.examples import EXAMPLES
from evaldesk.workspace.options.catalog import OPTIONS, checked
from evaldesk.workspace.options.option import flag_of, value_at, with_value
from evaldesk.workspace.state import PERIODS, SHARES

REFERENCE = (Path(__file__).parents[3] / "docs" / "reference.md").read_text(encoding="utf-8")
KEYWORDS = inspect.signature(evaldesk.evaluate).parameters


@pytest.mark.parametrize("name", [*OPTIONS, *OUTPUT_OPTIONS])
def test_every_option_is_in_the_reference_and_is_a_keyword_with_a_type(name):
    assert re.search(rf"`{flag_of(name)}[ `]", REFERENCE)
    assert KEYWORDS[name].annotation not in (Any, inspect.Parameter.empty)
    assert name in inspect.signature(evaldesk.show).parameters


@pytest.mark.parametrize(
    ("name", "choices"),
    {"period": PERIODS, "shares": SHARES, "order": ORDERS, "format": FORMATS, "lang": LANGUAGES}.items(),
)
def test_an_editor_offers_the_choices_that_there_are(name, choices):
    (literal,) = (each for each in get_args(KEYWORDS[name].annotation) if get_origin(each) is Literal)
    assert get_args(literal) == tuple(choices)


def test_every_place_is_a_field_of_the_workspace():
    workspace = EXAMPLES["weather"]
    for option in OPTIONS.values():
        for place in filter(None, (option.place, *option.also)):
            assert with_value(workspace, place, value_at(workspace, place)) == workspace


@pytest.mark.parametrize(
    ("name", "value"), {"beta": 0, "level": 1, "prevalence": 2, "population": 0, "bins": 1}.items()
)
def test_a_range_holds_alike_for_an_option_and_for_a_value_set_in_another_way(name, value):
    with pytest.raises(evaldesk.InputError) as as_option:
        evaldesk.evaluate(example="weather", **{name: value})
    with pytest.raises(evaldesk.InputError) as as_value:
        checked(with_value(EXAMPLES["weather"], OPTIONS[name].place, value))
    assert str(as_option.value) == str(as_value.value)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"only_period": "label=week"}, "goes with --only"),
        ({"only": "label=sunny", "only_period": "score=week"}, "label"),
        ({"only": "label=sunny", "only_period": "label=year"}, "day, week, month, auto"),
    ],
)
def test_a_filters_period_needs_its_filter_and_a_known_unit(options, cause):
    with pytest.raises(evaldesk.InputError, match=cause):
        evaldesk.evaluate(example="weather", **options)
