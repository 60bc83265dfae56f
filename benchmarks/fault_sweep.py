"""Kill real runs at every step of a cycle that retrains: python -m benchmarks.fault_sweep

One workspace is killed again and again, a step later each time, so that every run also has to
recover from the last. Then a run may finish, and its outcome is compared with an undisturbed one.
"""

import random
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.faults import assert_same_as_undisturbed, drop_a_month_that_retrains, kill_run
from tests.smtp_server import smtp_server
from tests.workspaces import Site, customers, without_orchestration

# Each step, and about how many seconds it takes.
STEPS = {
    "": 3,
    "Read extract": 0.1,
    "Validate partitions": 0.1,
    "Refresh macro": 0.02,
    "Measure health": 0.05,
    "Compare with reference": 0.1,
    "Decide on retraining": 0.05,
    "Stage: snapshot": 0.3,
    "Stage: validate": 0.2,
    "Stage: macro": 0.1,
    "Stage: features": 0.2,
    "Stage: train": 0.2,
    "Stage: evaluate": 0.3,
    "Gate candidate": 0.5,
    "Prepare scoring": 0.02,
    "Score partitions": 0.05,
    "Issue scores": 0.02,
    "List calls": 0.2,
    "Write report": 0.3,
    "Forget removed files": 0.01,
}


def main() -> None:
    delays = random.Random(0)
    with TemporaryDirectory() as scratch, smtp_server() as smtp:
        folder = Path(scratch)
        with without_orchestration():
            site = Site.init(folder, customers(0, labelled=True))
            site.run()
            drop_a_month_that_retrains(site)
            undisturbed = site.copy(folder / "undisturbed")
            undisturbed.run()
        untouched = site.set(email=smtp.settings).copy(folder / "untouched")
        log, while_sending = folder / "run.log", 0
        for step, seconds in STEPS.items():
            while not kill_run(site, log, step, delays.uniform(0, seconds)):
                assert_same_as_undisturbed(site, undisturbed, smtp, while_sending)
                while_sending = 0
                print(f"{step}: it finished first, and rightly; starting again", flush=True)
                smtp.messages.clear()
                shutil.rmtree(site.root)
                untouched.copy(site.root)
            while_sending += "Send mail" in log.read_text()
            print(f"{step or 'Starting'}: killed", flush=True)
        site.shell("churnwatch", "run")
        assert_same_as_undisturbed(site, undisturbed, smtp, while_sending)
    print(
        f"{len(STEPS)} kills; one decision, list and control group; copies of the email: {len(smtp.messages)}"
    )


if __name__ == "__main__":
    main()
