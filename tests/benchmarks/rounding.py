"""What rounding the scores before `GROUP BY` costs, as a Markdown table: `python -m tests.benchmarks.rounding`."""

import polars as pl

import evaldesk
from tests.benchmarks import data
from tests.benchmarks.lines import row

KEYS = {"roc_auc": "AUC", "average_precision": "Average precision", "f1": "F1 at 0.5", "brier": "Brier"}
KEYS |= {"log_loss": "Log loss", "calibration_slope": "Calibration slope"}


def metrics_of(frame: pl.DataFrame, **options: str) -> list[dict]:
    found = evaldesk.evaluate(frame, truth="label", score="score", **options).to_dict()["metrics"]
    return [found[key] for key in KEYS]


def main() -> None:
    whole = pl.read_csv(data.two_classes(10 * data.MILLION), columns=["label", "score"])
    exact = metrics_of(whole)
    print(row(["Decimals", "Rows", *KEYS.values()]), row(["---", *["--:"] * (1 + len(KEYS))]), sep="\n")
    values = (f"{each['value']:.4f} ± {(each['high'] - each['low']) / 2:.1e}" for each in exact)
    print(row(["all (value, 95% interval)", f"{whole.height:,}", *values]))
    for decimals in (6, 5, 4, 3, 2):
        reduced = whole.group_by("label", pl.col("score").round(decimals)).len("n")
        changes = (
            "undefined" if new["value"] is None else f"{new['value'] - old['value']:+.1e}"
            for old, new in zip(exact, metrics_of(reduced, count="n"), strict=True)
        )
        print(row([str(decimals), f"{reduced.height:,}", *changes]))


if __name__ == "__main__":
    main()
