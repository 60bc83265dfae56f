"""Killing real runs, and checking that nothing is lost or doubled. The longer sweep uses this too."""

import signal
import time

from churnwatch.store.challenges import Challenge
from churnwatch.store.lists import Listed
from churnwatch.store.versions import require_champion
from monitoring.records import Cycle
from tests.processes import running, wait_until
from tests.workspaces import customers


def drop_a_month_that_retrains(site):
    site.drop("2026-06", customers(1, older=12, labelled=True, logins_effect=1.5))


def kill_run(site, log, step, delay=0.0):
    """SIGKILL `delay` seconds into a step. Returns whether the run was still going."""
    with running(site.root, log, "churnwatch", "run") as run:
        wait_until(lambda: step in log.read_text() or run.poll() is not None, log)
        time.sleep(delay)
        run.send_signal(signal.SIGKILL)
        run.wait()
    require_champion(site.workspace).require_whole()
    return run.returncode == -signal.SIGKILL


def assert_same_as_undisturbed(site, undisturbed, smtp, kills_while_sending=0):
    """A kill while the server takes the email in leaves no way to know that it did, so it is sent again."""
    ledger = site.workspace.ledger
    assert [len(ledger.all(kind)) for kind in (Cycle, Listed, Challenge)] == [2, 2, 2]
    cycle = ledger.need(Cycle)
    assert (cycle.decision, cycle.champion) == ("promoted", "v2")
    for path in (cycle.scores, cycle.call_list, "data/store/calls/2026-06-30.parquet"):
        assert (site.root / path).read_bytes() == (undisturbed.root / path).read_bytes()
    assert len(smtp.messages) <= 1 + kills_while_sending
    assert len({message["Message-ID"] for message in smtp.messages}) == 1
    assert list(site.root.rglob(".unfinished-*")) == []
