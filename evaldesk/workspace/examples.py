"""The built-in examples, as workspaces."""

from dataclasses import replace

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.load.source import Reading
from evaldesk.workspace.state import Bundled, Split, View, Workspace
from evaldesk.workspace.typed_counts import DEFAULT_CLASSES

FIRST = "cats-dogs"

_EXAMPLES = {
    "cats-dogs": Workspace(Simulation(("cat", "dog"), cases=2000, separation=2.2, seed=3)),
    "weather": Workspace(Simulation(("sunny", "rainy"), cases=365, prevalence=0.6, separation=1.8, seed=1)),
    "virus": Workspace(
        Simulation(("virus", "clean"), cases=1_000_000, prevalence=0.0001, separation=3.6, bias=-1.8, seed=2)
    ),
    "means": Workspace(Confusion.of(DEFAULT_CLASSES, [[50, 50], [50, 850]])),
    "always-positive": Workspace(Confusion.of(DEFAULT_CLASSES, [[95, 0], [5, 0]])),
    "breast-cancer": Workspace(
        Bundled("breast-cancer.csv"),
        Reading(truth="diagnosis", scores=("logistic_regression", "naive_bayes"), settled=True),
        positive="malignant",
        by=Split("mean_radius"),
    ),
    "digits": Workspace(Bundled("digits.csv")),
    "payments": Workspace(
        Bundled("payments-simulated.csv"),
        Reading(truth="outcome", scores=("old_model", "new_model"), weight="weight", settled=True),
        positive="fraud",
        view=View(unit="$"),
    ),
}

EXAMPLES = {name: replace(workspace, example=name) for name, workspace in _EXAMPLES.items()}
