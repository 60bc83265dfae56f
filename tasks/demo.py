"""Fill a workspace with the simulated bank."""

from datetime import date
from pathlib import Path

from churnwatch.errors import Refused
from churnwatch.files import remove
from churnwatch.runtime.progress import announce
from churnwatch.setup.conflicts import list_files, refuse_conflicts, require_unused
from churnwatch.setup.staging import stage_workspace, undo_partial_publish
from churnwatch.setup.starter import create_workspace, link_command
from churnwatch.simulation import Bank, RawTables, Scenario, write_macro, write_tables
from churnwatch.sources.inbox import is_simulated, table_files
from churnwatch.store.records import Setup
from churnwatch.workspace import Workspace

CUSTOMERS = 5_000
FIRST_CYCLE = 9  # the months before it are history
LAST_CYCLE = 12
UPCOMING = ".upcoming"  # in the inbox, which ignores hidden names
SCENARIO = Scenario(broken=(LAST_CYCLE - 1,), new_joiners=LAST_CYCLE - 1)


def prepare_demo(root: Path) -> Workspace:
    """The tables of a first month, a quiet one, a broken one, and one in which new customers come."""
    if not (root / "params.yaml").is_file():
        undo_partial_publish(root)
        require_unused(root)
        with stage_workspace(root) as staged_root:
            create_workspace(staged_root, {}, {})
    workspace = Workspace.open(root)
    _require_simulated(workspace)
    history = None if workspace.ledger.last(Setup) else _simulate_bank(workspace)[:FIRST_CYCLE]
    with workspace.locked():
        link_command(workspace)
        if history and not workspace.ledger.last(Setup):
            workspace.ledger.add(Setup(simulated=True, history=history))
    return workspace


def deliver_next_month(workspace: Workspace) -> bool:
    """Move one month into the inbox, since only the newest gets a list. Return whether one was left."""
    directories = sorted((workspace.inbox / UPCOMING).glob("????-??-??"))
    for directory in directories[:1]:
        for path in list(directory.iterdir()):
            path.rename(workspace.inbox / path.name)
        remove(directory if directories[1:] else directory.parent)
    return bool(directories)


def _require_simulated(workspace: Workspace) -> None:
    """Refuse a workspace with real data, and another project that has a `params.yaml`."""
    root, settings, setup = workspace.root, workspace.settings, workspace.ledger.last(Setup)
    real_data = [path for path in table_files(workspace.inbox) if not is_simulated(path)]
    if not settings.macro.simulated or not (setup.simulated if setup else settings.tables.events):
        real_data.insert(0, root / "params.yaml")
    if real_data:
        raise Refused(
            f"{root} is for real data or another project, as {real_data[0].relative_to(root)} shows, and the "
            "demo's data is simulated. Nothing was changed. Give it a new directory."
        )
    pipeline = root / "dvc.yaml"
    if not setup and pipeline.is_file() and b"churnwatch stage" not in pipeline.read_bytes():
        refuse_conflicts(root, [pipeline])


def _simulate_bank(workspace: Workspace) -> list[date]:
    """Add the simulated tables and macro series to the workspace, and return the month-ends."""
    announce("Simulating a bank")
    bank = Bank(CUSTOMERS, start=str(workspace.settings.tables.since), scenario=SCENARIO)
    tables, dates = RawTables(bank), []
    with stage_workspace(workspace.root) as staged_root:
        inbox = staged_root / "data" / "inbox"
        for month in range(LAST_CYCLE + 1):
            directory = inbox if month < FIRST_CYCLE else inbox / UPCOMING / str(bank.as_of)
            write_tables(tables.next_month(), bank.as_of, directory)
            dates.append(bank.as_of)
            bank.advance()
        write_macro(bank, staged_root / "data" / "macro")
        existing = [*list_files(workspace.inbox), *list_files(workspace.data / "macro")]
        foreign = [path for path in existing if not (staged_root / path.relative_to(workspace.root)).exists()]
        refuse_conflicts(workspace.root, foreign)
    return dates
