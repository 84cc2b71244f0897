import argparse
from collections import defaultdict

import numpy as np
from scipy.special import ndtri

from evaldesk.core.data.predictions import Score, ScoreKind
from evaldesk.core.thresholds.sweep import Sweep


def repeats(description, default):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--repeats", type=int, default=default, help="data sets for each setting")
    return parser.parse_args().repeats


def separation(auc):
    """How far apart two unit normals lie that have this AUC."""
    return np.sqrt(2) * ndtri(auc)


def sweep_of(scores, truth, kind=ScoreKind.OTHER):
    return Sweep.of(Score("", scores, kind), truth)


class Coverage:
    """How often each interval held the true value, among the data sets where there was an interval."""

    def __init__(self):
        self.tallies = defaultdict(lambda: defaultdict(lambda: [0.0, 0.0]))

    def add(self, name, setting, found, true, weight=1.0):
        if found.low is not None:
            tally = self.tallies[name][setting]
            tally[0] += weight * (found.low - 1e-12 <= true <= found.high + 1e-12)
            tally[1] += weight

    def rates(self, name):
        return {setting: held / tried for setting, (held, tried) in self.tallies[name].items()}

    def show(self, title):
        print(f"\n{title}\n{'':34}lowest   mean  lowest at")
        for name in self.tallies:
            rates = self.rates(name)
            worst = min(rates, key=rates.get)
            print(f"{name:34}{rates[worst]:6.1%} {np.mean(list(rates.values())):6.1%}  {worst}")
