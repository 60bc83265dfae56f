"""What the kinds of a table's events are, judged by their counts on every day of the history."""

from collections import Counter
from collections.abc import Sequence

from churnwatch.settings.tables import EventTable
from churnwatch.sources.tables.kinds import is_posted_by_bank, typical_cents
from churnwatch.sources.tables.staging import KINDS_JOINED_BY, DayCount
from churnwatch.vocabulary import means

FOLLOWED_KINDS = 5
FEWEST_EVENTS = 20  # of a kind that is written down: a rarer one could be a customer's own text
SIGNED_FROM = 0.02  # the share of negative amounts; fewer are refunds


def with_kinds(table: EventTable, counts: Sequence[DayCount]) -> EventTable:
    by_kind: dict[str, list[DayCount]] = {}
    for count in counts:
        by_kind.setdefault(count.kind, []).append(count)
    kinds = {kind: own for kind, own in by_kind.items() if kind and _events(own) >= FEWEST_EVENTS}
    by_bank = [kind for kind in kinds if table.activity and is_posted_by_bank(kinds[kind], counts)]
    is_signed = sum(count.negative for count in counts) > SIGNED_FROM * _events(counts)
    outgoing = [kind for kind in kinds if table.amount and not is_signed and _is_debit(kind)]
    found = {
        "in_and_out": bool(is_signed or outgoing),
        "followed": _weightiest({kind: kinds[kind] for kind in kinds if kind not in by_bank}),
        "by_bank": tuple(sorted(by_bank)),
        "outgoing": tuple(sorted(outgoing)),
    }
    return table.model_copy(update={name: value for name, value in found.items() if value})


def _is_debit(kind: str) -> bool:
    return any(means(part, "debit") for part in kind.split(KINDS_JOINED_BY))


def _weightiest(kinds: dict[str, list[DayCount]]) -> tuple[str, ...]:
    """By their share of the events and of the money, so that a salary counts though it comes once a month."""
    events = {kind: _events(counts) for kind, counts in kinds.items()}
    money = {kind: events[kind] * typical_cents(counts) for kind, counts in kinds.items()}
    weights = Counter(
        {
            kind: events[kind] / sum(events.values()) + money[kind] / (sum(money.values()) or 1)
            for kind in kinds
        }
    )
    return tuple(kind for kind, _ in weights.most_common(FOLLOWED_KINDS)) if len(kinds) > 1 else ()


def _events(counts: Sequence[DayCount]) -> int:
    return sum(count.events for count in counts)
