"""Make a workspace from a bank's files."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from churnwatch.errors import Refused
from churnwatch.macro.refresh import HOW_TO_ADD, refresh_macro
from churnwatch.runtime.database_timeouts import apply_timeouts
from churnwatch.settings.operation import ComputeSettings
from churnwatch.setup.conflicts import require_unused
from churnwatch.setup.empty_roles import describe_empty_roles, empty_roles
from churnwatch.setup.hints import Hints
from churnwatch.setup.inbox_names import holds_extracts, inbox_names
from churnwatch.setup.plan import Plan
from churnwatch.setup.questions import Ask, nobody, until_settled
from churnwatch.setup.staging import stage_workspace, undo_partial_publish
from churnwatch.setup.starter import create_workspace, link_command
from churnwatch.setup.tables.given import Given, holds_tables, with_answers
from churnwatch.setup.tables.planning import plan_tables
from churnwatch.sources.answers import queried_folder, query_dates
from churnwatch.sources.inbox import is_simulated, table_files
from churnwatch.sources.sql_parameters import uses_as_of
from churnwatch.store.records import Setup
from churnwatch.workspace import Workspace
from monitoring.bank_data import survey

QUERIED_MONTHS = 12


def init_workspace(
    root: Path,
    data: Path | None,
    hints: Hints,
    as_of: date | None,
    macro: Path | None,
    *,
    months: int | None = None,
    tables: Given | None = None,
    ask: Ask = nobody,
) -> tuple[Workspace, list[str]]:
    """Nothing stays written unless the files are understood. `tables` is the user's word on raw ones."""
    given = replace(tables or Given(), data=data)
    macro_setting = hints.of("macro").get("folder")
    inputs = (data, given.events, given.accounts, macro, macro_setting and root / macro_setting)
    undo_partial_publish(root)
    require_unused(root, [path for path in inputs if path])
    with ExitStack() as stack:
        staged_root = stack.enter_context(stage_workspace(root))
        stack.enter_context(apply_timeouts(ComputeSettings.checked(hints.of("compute"), "--set: ")))
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        if given.names_tables or (not hints.reading.query and holds_tables(given, hints)):
            cache = staged_root / "data" / "cache"
            work = partial(plan_tables, with_answers(given, as_of, scratch), as_of, cache)
            plan = until_settled(work, hints, ask)
        else:
            files = stack.enter_context(_given_or_queried(data, hints, as_of, months))
            work = partial(_plan_extracts, files, as_of, scratch)
            plan = until_settled(work, hints, ask, lambda plan: empty_roles(plan.settings))
        plan = _with_macro(plan, macro, root)
        _link_inputs_in_place(plan, root, staged_root)
        record_setup(create_workspace(staged_root, plan.inputs, plan.changes))
    with (workspace := Workspace.open(root)).locked():  # which makes an existing data/ private
        return workspace, plan.notes


def record_setup(workspace: Workspace) -> None:
    """Whatever is in the inbox now is history: only its newest extract gets a cycle."""
    with workspace.locked():
        extracts = workspace.scan().newest_by_date()
        simulated = any(is_simulated(workspace.inbox / file.name) for file in extracts.values())
        workspace.ledger.add(Setup(simulated=simulated, history=sorted(extracts)[:-1]))
        link_command(workspace)


def _link_inputs_in_place(plan: Plan, root: Path, staged_root: Path) -> None:
    """Stage symlinks to the files that are in the inbox already: they count as history, and need no copy."""
    copied = {
        name for path, name in plan.inputs.items() if path.resolve() != (root / "data" / name).resolve()
    }
    (staged_root / "data" / "inbox").mkdir(parents=True, exist_ok=True)
    for path in (root / "data" / "inbox").glob("*"):
        if (name := f"inbox/{path.name}") not in copied and path.exists():
            (staged_root / "data" / name).symlink_to(path.resolve())


@contextmanager
def _given_or_queried(
    data: Path | None, hints: Hints, as_of: date | None, months: int | None
) -> Iterator[Path]:
    """With no extract among the files, `input.query` gives them."""
    query = hints.reading.query
    if query and not (data and holds_extracts(data)):
        months = months or (QUERIED_MONTHS if uses_as_of(query) else 1)
        with queried_folder(query, query_dates(query, months, date.today(), as_of), data) as folder:
            yield folder
    elif months:
        raise Refused("--months says how far back --query goes, when --data holds no extract.")
    elif data:
        yield data
    else:
        raise Refused(
            "Name the bank's files with --data or --events, or its database's extract with --query."
        )


def _plan_extracts(data: Path, as_of: date | None, scratch: Path, hints: Hints) -> Plan:
    if hints.has("tables.churn") and hints.of("tables")["churn"] != "closed":
        raise Refused("Dormancy is seen in dated events, and these files are extracts. Add --events FILE.")
    found = survey(inbox_names(data, as_of), hints, scratch)
    inputs = {path: f"inbox/{name}" for path, name in found.names.items()}
    return Plan(inputs, found.settings, found.notes + describe_empty_roles(found.settings))


def _with_macro(plan: Plan, folder: Path | None, root: Path) -> Plan:
    settings = plan.settings
    if folder is None:
        has_source = os.environ.get("FRED_API_KEY") or settings.macro.folder
        return plan if has_source else replace(plan, notes=[*plan.notes, HOW_TO_ADD])
    # Marked as simulated, the folder is read even where there is a key for FRED.
    trial = settings.macro.model_copy(update={"folder": str(folder.resolve()), "simulated": True})
    if refresh_macro(trial, root, root, date.today(), settings.input)[0].empty:
        raise Refused(f"--macro {folder} holds none of the series. Name its files like UNRATE.csv.")
    simulated = settings.macro.simulated or any(map(is_simulated, plan.inputs))
    macro = settings.macro.model_copy(update={"folder": "data/macro", "simulated": simulated})
    note = "The macro series were copied to data/macro. Keep them up to date there, or set FRED_API_KEY."
    return Plan(
        plan.inputs | {path: f"macro/{path.name}" for path in table_files(folder)},
        settings.model_copy(update={"macro": macro}),
        [*plan.notes, note],
    )
