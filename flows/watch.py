"""The monitoring flow: a cycle for each extract that hasn't had one."""

from prefect import flow

from churnwatch.runtime.progress import announce
from churnwatch.workspace import Busy, Workspace
from flows import engine
from flows.cycle import run_cycle
from flows.hooks import report_stop
from flows.rolling_up import roll_up
from monitoring.records import Cycle
from tasks.housekeeping import (
    check_current_list,
    find_new_extracts,
    forget_removed_files,
    open_for_run,
    send_mail,
    unattended,
)


@flow(name="monitoring", on_crashed=[report_stop], on_failure=[report_stop])
def watch(root: str = ".", fetch: bool = True) -> tuple[list[Cycle], list[str]]:
    """Returns the cycles, and notes. `fetch` is off where the caller has just run `input.query`."""
    workspace = open_for_run(root)
    try:
        with unattended(workspace):
            done = _run_cycles(workspace, fetch=fetch)
            done += engine.step(check_current_list, workspace)
            done += _run_cycles(workspace, fetch=False)  # the check may have withdrawn that list
            engine.step(forget_removed_files, workspace)
            done += engine.step(send_mail, workspace)
    except Busy as busy:  # a scheduler that replays missed runs starts several at once
        return [], [str(busy)]
    if cycles := [each for each in done if isinstance(each, Cycle)]:
        engine.publish(cycles)
    return cycles, [each for each in done if isinstance(each, str)]


def _run_cycles(workspace: Workspace, *, fetch: bool) -> list[Cycle | str]:
    done, files = [], engine.step(find_new_extracts, workspace, fetch=fetch)
    if files:
        roll_up(workspace)
    for file in files:
        announce(file.name)
        done.append(run_cycle(workspace, file))
    return done
