"""How often is the verdict right? See docs/measurements.md."""

import argparse
import os
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.verdicts.banks import MAIN, OTHERS, load_bank
from benchmarks.verdicts.peers import ask_evidently, ask_nannyml
from benchmarks.verdicts.trials import judge, trials

OURS = "Churnwatch"
TRIALS = {"stable": 100, "broken": 60, "drift": 35}  # for each file and size
PEER_TRIALS = {"stable": 10, "broken": 8, "drift": 7}  # the first of the same batches
HEADINGS = {"stable": "False alarms", "broken": "Faults caught", "drift": "Drifts caught"}


def outcomes(name: str, arguments: argparse.Namespace) -> Iterator[dict]:
    """A hit is an alarm. On a changed batch, ours needs the right verdict, and a fault's exact columns."""
    source = (MAIN | OTHERS)[name]
    rng = np.random.default_rng([arguments.seed, *name.encode()])
    bank = load_bank(source, arguments.data, rng)
    for rows in source.sizes:
        shared = []
        for truth, wanted in TRIALS.items():
            wanted = round(wanted * arguments.scale * (1 if name in MAIN else 0.5))
            for number, trial in enumerate(islice(trials(bank, truth, rows, rng), wanted)):
                case = {"file": name, "rows": rows, "truth": truth, "kind": trial.kind}
                verdict, findings = judge(trial, bank)
                named = {column for finding in findings for column in finding.columns}
                right = verdict == truth and (truth != "broken" or named == set(trial.columns))
                if not right:
                    causes = [finding.cause for finding in findings]
                    print(*case.values(), trial.columns, "->", verdict, *causes[:2], file=sys.stderr)
                yield case | {"tool": OURS, "hit": not right if truth == "stable" else right}
                if arguments.nannyml and name in MAIN and number < PEER_TRIALS[truth]:
                    shared.append((case, (trial.reference, trial.batch)))
        if shared:
            answers = ask_nannyml([pair for _, pair in shared], arguments.nannyml)
            for (case, pair), answer in zip(shared, answers, strict=True):
                for tool, alarm in (ask_evidently(*pair) | answer).items():
                    yield case | {"tool": tool, "hit": alarm is not False, "error": alarm is None}


def print_table(results: pd.DataFrame, by: list[str]) -> None:
    truths = [truth for truth in HEADINGS if truth in set(results.truth)]
    print("\n|", " | ".join([*map(str.capitalize, by), *(HEADINGS[truth] for truth in truths)]), "|")
    print("|---" * (len(by) + len(truths)) + "|")
    for keys, group in results.groupby(by, sort=False):
        hits = (group.hit[group.truth == truth] for truth in truths)
        cells = [f"{hit.mean():.1%} ({hit.sum()}/{len(hit)})" if len(hit) else "" for hit in hits]
        print("|", " | ".join([*map(str, keys), *cells]), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    data = os.environ.get("CHURNWATCH_TEST_DATA")
    parser.add_argument("--data", type=Path, default=data, required=not data, help="the public datasets")
    parser.add_argument("--nannyml", type=Path, help="the Python of NannyML's environment; else no peer runs")
    parser.add_argument("--seed", type=int, default=3000, help="lower seeds were used for tuning")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of Churnwatch's trials")
    parser.add_argument("--files", nargs="+", choices=[*MAIN, *OTHERS], default=[*MAIN, *OTHERS])
    arguments = parser.parse_args()

    results = pd.DataFrame(outcome for name in arguments.files for outcome in outcomes(name, arguments))
    ours, main_files = results.tool == OURS, results.file.isin(list(MAIN))
    print_table(results[main_files].sort_values(["rows", "tool"]), ["rows", "tool"])
    print_table(results[ours], ["file", "rows"])
    for truth in ("broken", "drift"):
        print_table(results[ours & (results.truth == truth) & (results.rows >= 1000)], ["kind"])
    if "error" in results:
        errors = results[results.error.eq(True)].groupby(["tool", "kind"]).size()
        print(f"\nErrors of the peers, counted as alarms:\n{errors.to_string()}")


if __name__ == "__main__":
    main()
