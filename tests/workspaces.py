"""Small workspaces of made-up customers, and ways to drive them."""

import json
import os
import shutil
import subprocess
import sysconfig
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date
from email import message_from_bytes, policy
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from churnwatch.settings.params import write_settings
from churnwatch.setup.hints import Hints
from churnwatch.store.records import Setup
from churnwatch.workspace import Workspace
from tasks.create import init_workspace
from tasks.stages import run_stage

SCRIPTS = Path(sysconfig.get_path("scripts"))
QUICK = {"training": {"families": ["logistic"], "trials": 0}, "inbox": {"overdue_days": None}}


def customers(seed, rows=3000, *, labelled=False, older=0, logins_effect=-0.8):
    """Each seed has customers of its own."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "Client No": [f"{seed * 100_000 + number:08}" for number in range(1, rows + 1)],
            "Surname": [f"Name{number}" for number in range(rows)],
            "Sex": random.choice(["F", "M"], rows),
            "Age": random.normal(42, 11, rows).clip(18, 90).round() + older,
            "Region": random.choice(["North", "South", "West"], rows, p=[0.5, 0.3, 0.2]),
            "Tenure": random.integers(0, 15, rows),
            "Balance": random.lognormal(9, 1, rows).round(2),
            "Logins": random.poisson(4, rows),
        }
    )
    log_odds = -2 + 0.06 * (frame["Age"] - older - 42) + logins_effect * (frame["Logins"] - 4) / 2
    left = random.random(rows) < 1 / (1 + np.exp(-log_odds))
    return frame.assign(Left=np.where(left, "Yes", "No")) if labelled else frame


@contextmanager
def without_orchestration():
    from flows import engine, retraining

    replaced = [
        patch.object(engine, "named_step", lambda title, work: work()),
        patch.object(
            engine, "spread", lambda work, place, parts, *more: [work(place, p, *more) for p in parts]
        ),
        patch.object(engine, "publish", lambda cycles: None),
        patch.object(retraining, "retrain", retraining.retrain.fn),
        patch.object(retraining, "reproduce_stage", run_stage),
        # Evidently's page takes as long as the rest of a cycle, and has tests of its own.
        patch("monitoring.drift.verdict.Compared.page", lambda compared: ""),
        patch("churnwatch.sources.inbox.QUIET_SECONDS", 0),
        patch.dict(os.environ, CHURNWATCH_DEBUG="1"),
    ]
    with ExitStack() as stack:
        for each in replaced:
            stack.enter_context(each)
        yield


@dataclass
class Site:
    root: Path

    @classmethod
    def init(cls, folder, data, macro=None, **settings):
        """`data` is the extract of January 2026, or a file or folder."""
        if isinstance(data, pd.DataFrame):
            folder.mkdir(parents=True, exist_ok=True)
            data.to_csv(folder / "customers.csv", index=False)
            data = folder / "customers.csv"
        init_workspace(folder / "workspace", data, Hints(), date(2026, 1, 31), macro)
        site = cls(folder / "workspace").set(**QUICK).set(**settings)
        ledger = site.workspace.ledger
        ledger.add(ledger.need(Setup).model_copy(update={"salt": "the same control group in every run"}))
        return site

    @property
    def workspace(self):
        return Workspace.open(self.root)

    def copy(self, target):
        return Site(shutil.copytree(self.root, target, symlinks=True))

    def set(self, **sections):
        write_settings(self.root / "params.yaml", self.root / "params.yaml", sections)
        return self

    def drop(self, name, frame):
        path = self.root / "data" / "inbox" / (name if "." in name else f"customers_{name}.csv")
        frame.to_csv(path, index=False)
        return path

    def run(self):
        from flows.watch import watch

        return watch.fn(str(self.root))[0]

    def outcomes(self):
        return [(cycle.verdict, cycle.decision) for cycle in self.run()]

    def train(self):
        from flows import retraining

        return retraining.retrain(str(self.root))

    def table(self, path):
        return pd.read_csv(self.root / path, dtype={"customer_id": str})

    def letters(self):
        return sorted(path.stem for path in (self.root / "data" / "store" / "mail").glob("*.eml"))

    def letter(self, name):
        saved = (self.root / "data" / "store" / "mail" / f"{name}.eml").read_bytes()
        return message_from_bytes(saved, policy=policy.default).get_body(("plain",)).get_content()

    def email(self, cycle):
        return message_from_bytes((self.root / cycle.email).read_bytes(), policy=policy.default)

    def text(self, cycle):
        return self.email(cycle).get_body(("plain",)).get_content()

    def shell(self, program, *arguments, exit_code=0, **environment):
        done = subprocess.run(
            [SCRIPTS / program, *map(str, arguments)],
            cwd=self.root,
            env=unactivated(**environment),
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert done.returncode == exit_code, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.shell("churnwatch", *arguments, "--json", **options).stdout)


def unactivated(**more):
    """As under cron: the product is not on the PATH."""
    kept = {name: value for name, value in os.environ.items() if name != "CHURNWATCH_DEBUG"}
    return kept | {"PATH": os.defpath} | more
