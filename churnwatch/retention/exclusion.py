"""Who may not be called, by all that is known today: the calls are made today."""

from datetime import date, timedelta

import pandas as pd

from churnwatch.dates import add_months
from churnwatch.errors import Refused
from churnwatch.history.history import History
from churnwatch.history.known_files import files_known_on, validated_before
from churnwatch.history.loading import InboxSource, load_history
from churnwatch.keys import KEY, LABEL, positions
from churnwatch.retention.list_entries import read_new_entries
from churnwatch.retention.opt_out_files import require_matching, unkept_opt_outs
from churnwatch.retention.opt_outs import opted_out
from churnwatch.retention.suppression import is_named, loosened
from churnwatch.sources.cache import cached_extract
from churnwatch.sources.inbox import Inbox, InboxFile
from churnwatch.store.records import OptOutsKept, Review
from churnwatch.store.scores import scores_of
from churnwatch.wording import count
from churnwatch.workspace import Workspace

NEARLY_ALL = 0.9
MANY = 20
TAKEN_EARLY = timedelta(7)
PAYING_SHARE = 0.1  # of all closures


def opted_out_among(workspace: Workspace, customers: pd.Series, as_of: date) -> pd.Series:
    """Files that no run has kept yet count too, for a preview."""
    inbox = workspace.scan()
    require_matching(workspace, inbox, customers)
    named = opted_out(workspace, customers, as_of)
    entered = [edited.contacts.opt_outs for edited in read_new_entries(workspace)]
    for keys in (*unkept_opt_outs(workspace, inbox).values(), *entered):
        named = named | is_named(loosened(customers), keys)
    if len(customers) > 5 * MANY and named.mean() > NEARLY_ALL:
        raise Refused(
            f"The do-not-contact files name {named.mean():.0%} of the customers, as a whole extract would. "
            'If one is wrong, take it out and run: churnwatch opt-in --file NAME --reason "…"'
        )
    return customers[named]


def has_opt_outs(workspace: Workspace) -> bool:
    """Whether the bank has ever given any."""
    return bool(workspace.ledger.last(OptOutsKept) or workspace.scan().of("do_not_contact"))


def leavers_among(workspace: Workspace, customers: pd.Series, as_of: date) -> pd.Series:
    """Those of an extract's customers who have left, before its date or since."""
    closed_on = _with_closures(workspace, as_of).closed_on(customers, as_of, date.max)
    labelled = _labelled_leavers(workspace, workspace.scan(), as_of)
    return pd.concat([customers[closed_on.notna()], *labelled])


def closed_in_extract(workspace: Workspace, as_of: date, customers: pd.Series) -> pd.DataFrame:
    """The key and `closed_on` of those whom the extract still has, although they had closed."""
    history = _with_closures(workspace, as_of)
    closed_on = history.closed_on(customers, as_of)
    if len(archived := _load_archived_closures(workspace, history, as_of)):
        days = archived["closed_on"].reindex(positions(customers, archived[KEY]))
        closed_on = closed_on.fillna(days.set_axis(customers.index))
    return pd.DataFrame({KEY: customers, "closed_on": closed_on}).dropna()


def _load_archived_closures(workspace: Workspace, history: History, as_of: date) -> pd.DataFrame:
    """Load those whom the last scores left out as closed, by files older than any in the inbox."""
    dates = {review.as_of for review in workspace.ledger.all(Review) if review.as_of <= as_of}
    stored = (scores_of(workspace, day) for day in sorted(dates, reverse=True))
    last = next((scores for scores in stored if scores.closed.exists()), None)
    if last is None or history.closures is None:
        return pd.DataFrame()
    closed, oldest_file = last.read_closed(), workspace.scan().of("closures")[0]
    is_before_files = closed["closed_on"] <= pd.Timestamp(add_months(oldest_file.as_of, -1))
    is_before_rows = ~(closed["closed_on"] >= history.closures.table["closed_on"].min())
    return closed[is_before_files & is_before_rows].reset_index(drop=True)


def describe_closed(closed: pd.DataFrame, as_of: date) -> list[str]:
    """An extract is often taken a few days before its date, so the last closures may well be in it."""
    lingering = int((closed["closed_on"] < pd.Timestamp(as_of - TAKEN_EARLY)).sum())
    finding = (
        f"The closures files call {count(lingering, 'customer')} closed whom the extract still has. They got "
        "no score. If they are still customers, correct the closures files."
    )
    return [finding] if lingering else []


def require_really_closed(workspace: Workspace, file: InboxFile, closed: pd.DataFrame) -> None:
    """A closed customer's balance stands still. Where many move, the closures are not of customers."""
    columns = workspace.settings.columns
    if len(closed) < MANY or not columns.balance:
        return
    history = _with_closures(workspace, file.as_of)
    if not history.extracts or not history.closures:
        return
    last = max(history.extracts)
    keys = closed[KEY][closed["closed_on"] <= pd.Timestamp(last)]
    now, then = (
        _balances(source.read([KEY, columns.balance], keys), keys, columns.balance)
        for source in (cached_extract(workspace, file, columns), history.extracts[last])
    )
    paying = int((((now - then).abs() > 0) & (now != 0)).sum())
    if paying >= max(MANY, PAYING_SHARE * len(history.closures.table)):
        raise Refused(
            f"The closures files call {count(paying, 'customer')} closed whose {columns.balance} still moves "
            "from month to month. They seem to list accounts or cards: give only customers who have left."
        )


def _balances(rows: pd.DataFrame, keys: pd.Series, column: str) -> pd.Series:
    balances = rows.reindex(columns=[column])[column].astype(float)
    return balances.reindex(positions(keys, rows[KEY])).reset_index(drop=True)


def _with_closures(workspace: Workspace, as_of: date) -> History:
    inbox = workspace.scan()
    inbox.require_whole("closures")
    earlier = validated_before(workspace, inbox, as_of).model_copy(update={"closures": inbox.of("closures")})
    return load_history(workspace, earlier, workspace.settings.columns)


def _labelled_leavers(workspace: Workspace, inbox: Inbox, as_of: date) -> list[pd.Series]:
    """Row numbers say who is who in their own extract alone."""
    columns, leavers = workspace.settings.columns, []
    for file in files_known_on(workspace, inbox, date.max).extracts if columns.label else ():
        source, is_own = InboxSource(workspace, file, columns, relabelled=False), file.as_of == as_of
        if (columns.key or is_own) and (source.labelled or (is_own and source.churners)):
            rows = source.read([KEY, LABEL])
            leavers.append(rows[KEY][rows[LABEL] == 1])
    return leavers
