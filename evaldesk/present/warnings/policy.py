"""What is amiss with a band, or with the money."""

from collections.abc import Iterator
from functools import partial

from evaldesk.messages import tr
from evaldesk.present.scopes import BAND
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.names import rule_name
from evaldesk.present.text.policy import reviews_text
from evaldesk.present.warnings.caution import Caution
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import TwoClassScores
from evaldesk.workspace.evaluation.comparing.models import scored_models


@serves(BAND)
def band_unfit(evaluation: TwoClassScores) -> Iterator[Caution]:
    whole = evaluation.unfiltered
    terms = evaluation.terms
    if not whole.zones.reviewed:
        remedies = [(tr("Remove the second line"), edits.remove_review)]
        rule = evaluation.workspace.review_rule
        if rule and rule.key == "cost":
            said = tr("Nothing is reviewed: at these costs and limits, no review pays for itself.")
        elif rule:
            said = tr(
                "Nothing is reviewed, since “{rule}” flags no more than the first line, where the second now stands. "
                "The first line is the one that rules in, and the second rules out.",
                rule=rule_name(rule, evaluation),
            )
        else:
            said = tr("Nothing is reviewed, since the second line flags no more than the first, and cannot cross it.")
        yield Caution("review_empty", said, remedies)
    else:
        for model in scored_models(whole)[1:]:
            if not model.zones.reviewed:
                said = tr("The model “{name}” reviews nothing, since its two lines meet.", name=model.model_name)
                yield Caution("review_empty", said)
    reviews = whole.quick_value("reviews").value or 0.0
    if terms.review_budget is not None and reviews > terms.review_budget * (1 + 1e-9):
        said = tr(
            "This band takes {reviews}, and the budget is {budget}.",
            reviews=reviews_text(reviews, evaluation),
            budget=numbers.count(terms.review_budget),
        )
        refit = partial(edits.set_review_budget, budget=terms.review_budget)
        yield Caution("over_budget", said, [(tr("Fit it to the budget"), refit)] if terms.costs else [])
    if terms.costs and not terms.review_cost and terms.review_budget is None:
        yield Caution("review_free", tr("Reviews have no price and no budget, so a wider band always looks cheaper."))
