import numpy as np
import pytest

from evaldesk.workspace.evaluation import ManyClassCounts, ManyClassScores, TwoClassCounts, TwoClassScores
from tests.evaluations import evaluated

TRUTH = ["a", "b", "c", "a"]
ANSWERS = {"truth": TRUTH, "predicted": ["a", "b", "a", "a"]}
CONFIDENT = ANSWERS | {"confidence": [0.9, 0.8, 0.5, 0.7]}
BY_CLASS = {"truth": TRUTH, "score": np.eye(3)[[0, 1, 0, 0]], "classes": "a,b,c"}


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"counts": "1,2;3,4"}, TwoClassCounts),
        ({"truth": [1, 0], "predicted": [1, 1]}, TwoClassCounts),
        (ANSWERS | {"positive": "a"}, TwoClassCounts),
        (CONFIDENT | {"positive": "a"}, TwoClassCounts),  # a confidence ranks no one class of many
        ({"truth": [1, 0], "score": [0.9, 0.2]}, TwoClassScores),
        ({"truth": [1, 0], "predicted": [1, 1], "confidence": [0.9, 0.6]}, TwoClassScores),
        (BY_CLASS | {"positive": "a"}, TwoClassScores),
        ({"counts": "1,2,3;4,5,6;7,8,9"}, ManyClassCounts),
        (ANSWERS, ManyClassCounts),
        (CONFIDENT, ManyClassScores),
        (BY_CLASS, ManyClassScores),
    ],
)
def test_the_data_decides_the_kind_and_every_metric_that_it_offers_has_a_value_or_a_reason(options, kind):
    evaluation = evaluated(**options)
    assert type(evaluation) is type(evaluation.varied(notes="the same data")) is kind
    for key in evaluation.keys:
        value = evaluation.value(key)
        assert (value.value is None) == (value.undefined is not None)


def test_only_scores_for_every_class_give_the_best_few_guesses():
    assert "top_2" in evaluated(**BY_CLASS).keys and "top_3" not in evaluated(**BY_CLASS).keys
    assert "answered" in evaluated(**CONFIDENT).keys and "top_2" not in evaluated(**CONFIDENT).keys
