"""Turn the scores as issued into a call list and a control group."""

from churnwatch.errors import Refused
from churnwatch.retention.amending import keep_as_issued
from churnwatch.retention.drafting import draft_list
from churnwatch.retention.list_files import store_plan, write_list
from churnwatch.retention.records import ListSkipped, ListStopped
from churnwatch.retention.withdrawing import forget_amendments, withdraw_list
from churnwatch.scoring.issue import Issue
from churnwatch.sources.cache import Replaced
from churnwatch.sources.content import content_of
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.lists import Listed, next_edition
from churnwatch.store.scores import scores_of
from churnwatch.store.versions import open_version
from churnwatch.workspace import Workspace
from monitoring.pending import checked_against


def list_calls(workspace: Workspace, file: InboxFile, issue: Issue) -> None:
    """A list that can't be made safely is not made, and the report says why."""
    version = open_version(workspace, issue.version)
    checked = checked_against(workspace, workspace.scan())
    try:
        draft = draft_list(workspace, file, version, scores_of(workspace, file.as_of))
    except Replaced:
        raise
    except Refused as refusal:
        workspace.ledger.add(ListStopped(extract=file.id, cause=str(refusal)))
        return
    forget_amendments(workspace, file.as_of)
    store_plan(workspace, draft)
    write_list(workspace, draft.table, draft.details, version.name)
    keep_as_issued(workspace, file.as_of)  # before anyone can change it
    edition, content = next_edition(workspace.ledger, file.as_of), content_of(workspace, file)
    listed = Listed(as_of=file.as_of, extract=file.id, edition=edition, content=content)
    workspace.ledger.add(draft.details, listed, checked)


def skip_list(workspace: Workspace, file: InboxFile) -> None:
    """A list that nobody will work would bar its customers from the newest one."""
    workspace.ledger.add(ListSkipped(extract=file.id))


def withdraw_corrected_list(workspace: Workspace, file: InboxFile, listed: Listed) -> None:
    issue = workspace.ledger.need(Issue, as_of=listed.as_of)
    withdraw_list(workspace, listed, issue.version, f"the extract was corrected by {file.name}")
