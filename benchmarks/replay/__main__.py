"""Replay 36 months under four retraining policies: python -m benchmarks.replay [--marketing bank-full.csv]"""

import argparse
from dataclasses import asdict
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.replay.models import Models
from benchmarks.replay.peers import Peers
from benchmarks.replay.product import replay_product
from benchmarks.replay.worlds import Result, World, marketing_world, simulated_world


def replay(world: World, *, accepting: bool = False) -> pd.DataFrame:
    models = Models()
    with TemporaryDirectory() as folder:
        product = replay_product(world, Path(folder), models, accepting=accepting)
    peers = Peers(world, models)
    results = {
        "never": peers.replay(lambda day, live: False),
        "monthly": peers.replay(lambda day, live: True),
        "Evidently's default": peers.replay(peers.evidently_alarms),
        "Churnwatch": product,
    }
    first_list = min(product.caught)
    return pd.DataFrame({policy: _totals(result, first_list) for policy, result in results.items()}).T


def _totals(result: Result, first_list: date) -> dict[str, int]:
    """Churnwatch makes no list until a model beats chance. The other policies start with any model."""
    since = sum(caught for day, caught in result.caught.items() if day >= first_list)
    return asdict(result) | {"caught": sum(result.caught.values()), "caught_since_first_list": since}


def with_gain(totals: pd.DataFrame) -> pd.DataFrame:
    gain = totals["caught"] - totals["caught"]["never"]
    return totals.assign(share_of_gain=(gain / gain["monthly"]).round(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seeds", type=int, nargs="+", default=[301, 302], help="lower seeds were seen while tuning"
    )
    parser.add_argument("--customers", type=int, default=10_000)
    parser.add_argument("--marketing", type=Path)
    arguments = parser.parse_args()
    if arguments.marketing:
        print(with_gain(replay(marketing_world(arguments.marketing), accepting=True)).to_string())
        return
    results = []
    for seed in arguments.seeds:
        results.append(replay(simulated_world(seed, arguments.customers)))
        print(f"Simulated bank, seed {seed}\n{with_gain(results[-1]).to_string()}\n", flush=True)
    print(f"All seeds\n{with_gain(sum(results[1:], results[0])).to_string()}")


if __name__ == "__main__":
    main()
