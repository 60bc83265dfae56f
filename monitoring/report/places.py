"""Where the retention team finds a list: on the shared drive if it got there, and else in the workspace."""

from churnwatch.retention.delivery import ADVISERS, UPDATED, delivered_name
from churnwatch.wording import count
from monitoring.report.view import CycleView


def where_the_list_is(view: CycleView) -> str:
    handed, shared = view.handed_out, _shared_folder(view)
    said = f"Work the list from the top: {place_of(view, 'call_list.xlsx')}."
    if handed and handed.trouble:
        said += f" It could not be put in {handed.deliver_to}: {handed.trouble}."
    if handed and handed.advisers:
        parts = shared or f"data/reports/{view.as_of}/{ADVISERS}"
        said += f" It is split into {count(handed.advisers, 'list')} for advisers, in {parts}."
    if handed and handed.updated_copies:
        said += f" Where someone has changed a file, the current list is beside it, marked ({UPDATED})."
    return said


def place_of(view: CycleView, name: str) -> str:
    shared = _shared_folder(view)
    return f"{shared}/{delivered_name(name, view.as_of)}" if shared else f"data/reports/{view.as_of}/{name}"


def _shared_folder(view: CycleView) -> str | None:
    handed = view.handed_out
    if handed is None or handed.deliver_to is None or handed.trouble:
        return None
    return f"{handed.deliver_to.rstrip('/')}/{view.as_of}"
