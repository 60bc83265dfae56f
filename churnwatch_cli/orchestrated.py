"""Calling the flows from the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from churnwatch.workspace import Workspace
from flows.server import is_starting, prefect_server, wait_for_server
from monitoring.records import Cycle
from tasks.housekeeping import (
    check_current_list,
    find_new_extracts,
    forget_removed_files,
    send_mail,
    unattended,
)

if TYPE_CHECKING:
    from churnwatch_cli.output import Output


@contextmanager
def orchestrated(workspace: Workspace, *imports: str) -> Iterator[None]:
    """Slow imports that the flow may need are made for as long as the server is starting."""
    with workspace.locked(), prefect_server(workspace):
        for module in imports:
            if is_starting():
                import_module(module)
        wait_for_server(workspace)
        yield


def run_cycles(workspace: Workspace) -> tuple[list[Cycle], list[str]]:
    """With nothing new there is no flow to track, so Prefect isn't started."""
    with unattended(workspace):
        notes = [] if find_new_extracts(workspace) else check_current_list(workspace)
        if not (files := find_new_extracts(workspace, fetch=False)):  # the check may have withdrawn that list
            forget_removed_files(workspace)
            return [], notes + send_mail(workspace)
        with prefect_server(workspace):
            from tasks.read_ahead import reading_ahead

            with reading_ahead(workspace, files[0]):
                from flows.watch import watch

                for module in ("great_expectations", "evidently"):
                    import_module(module)
            wait_for_server(workspace)
            return watch(str(workspace.root), fetch=False)


def show_cycles(output: Output, workspace: Workspace, cycles: list[Cycle]) -> None:
    """Paths are whole in JSON, and those of the last cycle are spelled out for people."""
    places = {"scores": "Scores", "call_list": "Call list", "report": "Report", "email": "Email"}
    output.data["cycles"] = [
        cycle.model_dump(include={"as_of", "verdict", "decision", "champion", "summary"})
        | {place: (path := getattr(cycle, place)) and str(workspace.root / path) for place in places}
        for cycle in cycles
    ]
    rows = [(cycle.as_of, cycle.verdict, cycle.decision, cycle.champion) for cycle in cycles]
    output.table(["Extract", "Verdict", "Decision", "Champion"], rows)
    for last in output.data["cycles"][-1:]:
        output.say(*last["summary"], "")
        output.say(*(f"{title + ':':<11}{last[place]}" for place, title in places.items() if last[place]))
