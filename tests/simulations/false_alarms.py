"""How often the tests fire at 0.05 when nothing differs. Fails if one fires clearly more often."""

import sys
from itertools import product

import numpy as np

from evaldesk.core.data.sampling import PLAIN
from evaldesk.core.inference.group_tests import Errors, excess_errors_p, plain_p
from evaldesk.core.inference.significance import mcnemar_p, paired_delong
from tests.simulations.common import repeats, separation


def two_models(generator, rows, auc, correlation):
    """Whether DeLong's and McNemar's tests tell two equally good models apart."""
    truth, gap = np.arange(rows) < rows // 5, separation(auc)
    shared, own = generator.normal(size=rows), generator.normal(size=(2, rows))
    scores = gap * truth + np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
    first, second = (scores >= gap / 2) == truth
    delong = paired_delong(*scores, truth, PLAIN, False, 0.95).p
    return delong is not None and delong < 0.05, mcnemar_p((second & ~first).sum(), (first & ~second).sum()) < 0.05


def a_group_is_flagged(generator, rows, groups):
    """Groups differ in size and in prevalence, but not in recall or specificity."""
    shares = np.geomspace(1, 0.1, groups)
    sizes = generator.multinomial(rows, shares / shares.sum())
    positives = generator.binomial(sizes, np.linspace(0.05, 0.5, groups))
    tests = []
    for cases, rate in ((positives, 0.2), (sizes - positives, 0.1)):
        errors = generator.binomial(cases, rate)
        tests += [excess_errors_p(*group, errors.sum(), cases.sum()) for group in zip(errors, cases, strict=True)]
    return min(tests) < 0.05 / len(tests)


def a_mix_is_flagged(generator, rows, groups):
    """Groups differ in their mix of five classes, and each class has one error rate in all of them."""
    shares = np.geomspace(1, 0.1, groups)[:, None] * generator.dirichlet(np.ones(5), groups)
    sizes = generator.multinomial(rows, shares.ravel() / shares.sum()).reshape(groups, 5)
    wrong = generator.binomial(sizes, np.geomspace(0.01, 0.5, 5))
    return plain_p(Errors(wrong, sizes - wrong)).min() < 0.05 / groups


def main():
    times, generator, rates = repeats(__doc__, 2000), np.random.default_rng(0), []
    print("  rows   AUC  correlation  DeLong  McNemar")
    for rows, auc, correlation in product((100, 1000), (0.8, 0.95), (0.0, 0.8)):
        delong, mcnemar = np.mean([two_models(generator, rows, auc, correlation) for _ in range(times)], axis=0)
        print(f"{rows:6}{auc:6}{correlation:13}{delong:8.1%}{mcnemar:9.1%}")
        rates += [delong, mcnemar]
    print("\n     rows  groups  any flagged")
    for rows, groups in product((200, 5000, 1_000_000), (2, 5, 20)):
        rates.append(np.mean([a_group_is_flagged(generator, rows, groups) for _ in range(times)]))
        print(f"{rows:9}{groups:8}{rates[-1]:13.1%}")
    print("\n     rows  groups  any of five classes flagged")
    for rows, groups in product((200, 5000, 1_000_000), (2, 5, 20)):
        rates.append(np.mean([a_mix_is_flagged(generator, rows, groups) for _ in range(times)]))
        print(f"{rows:9}{groups:8}{rates[-1]:13.1%}")
    return 0 if max(rates) <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / times) else 1


if __name__ == "__main__":
    sys.exit(main())
